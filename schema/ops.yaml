# yaml-language-server: $schema=opmap.schema.json
version: 1
out: ../generated
include: [mace.yaml, hexagon.yaml, tflite.yaml, tengine.yaml]

outputs:
  MAPPINGS.md:
