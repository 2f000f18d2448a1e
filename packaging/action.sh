#!/usr/bin/env bash
# The steps of action.yml, whose inputs arrive as variables.
set -euo pipefail

work=$(mktemp -d "$RUNNER_TEMP/shadewright-XXXXXX")
if [[ -z $ARCHIVE ]]; then
    case $RUNNER_OS in
    Windows) system=win32 ;;
    macOS) system=darwin ;;
    *) system=linux ;;
    esac
    processor=$(tr '[:upper:]' '[:lower:]' <<<"$RUNNER_ARCH")
    gh release download "$RELEASE" --repo "$REPOSITORY" --dir "$work" \
        --pattern "shadewright-$system-$processor.*" || {
        echo "::error::Cannot download release '$RELEASE' of $REPOSITORY. Name its tag with 'release', or a file with 'archive'."
        exit 1
    }
    ARCHIVE=$(echo "$work"/shadewright-*)
fi
case $ARCHIVE in
*.zip) unzip -q "$ARCHIVE" -d "$work" ;;
*) tar -xzf "$ARCHIVE" -C "$work" ;;
esac
program=$(echo "$work"/shadewright-*/)shadewright

options=(--format github)
[[ -z $TARGET ]] || options+=("--target=$TARGET")
[[ $DENY_WARNINGS != true ]] || options+=(--deny warnings)
# Both run, so that one push shows every fault.
status=0
"$program" check "${options[@]}" -- "$GAME" || status=$?
[[ $TEST == false ]] || "$program" test --format github -- "$GAME" || status=$?
exit $status
