"""What `compare`, `sweep`, `tune` and the tryout after `train` play and conclude."""
