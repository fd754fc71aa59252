extends: maps.yaml
name: Surveyors in a storm
constants:
  prize: {2: 1, 3: 1}
rulebook: |
  ## Storms {#storms after turn}
  The dale is flooded.
remove:
  rulebook: [resting]
