# yaml-language-server: $$schema=./variant.schema.json
# A variant says only what differs from the game that it extends.
# `ruleengine rules` on this file prints the whole game as it now stands.
extends: $base
name: $name
about: $about
$examples
