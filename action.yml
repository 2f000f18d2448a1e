name: Shadewright
description: Checks a game's shaders and runs their picture tests, with each finding as an annotation
branding: { icon: sun, color: orange }

inputs:
  game:
    description: The game's folder
    default: .
  target:
    description: The devices whose refusals are errors, with commas between them, such as gles2,webgl1
    default: ""
  deny-warnings:
    description: Whether a warning fails the job
    default: "false"
  test:
    description: Whether to run the picture tests
    default: "true"
  release:
    description: The tag of the release to download, if it is not the one after the @
    default: ""
  archive:
    description: A release archive to use, so that nothing is downloaded
    default: ""

runs:
  using: composite
  steps:
    - shell: bash
      run: bash "$GITHUB_ACTION_PATH/packaging/action.sh"
      env:
        GAME: ${{ inputs.game }}
        TARGET: ${{ inputs.target }}
        DENY_WARNINGS: ${{ inputs.deny-warnings }}
        TEST: ${{ inputs.test }}
        ARCHIVE: ${{ inputs.archive }}
        RELEASE: ${{ inputs.release || github.action_ref }}
        REPOSITORY: ${{ github.action_repository }}
        GH_TOKEN: ${{ github.token }}
