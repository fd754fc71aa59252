# yaml-language-server: $$schema=./variant.schema.json
# $differs
# $rules
extends: $base
name: $name
about: $about
$examples
