#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image.
set -euo pipefail
umask 022
source="$(cd "$(dirname "$0")" && pwd)"
base="$(dirname "$source")"
engine="$base/engine"
version="$(cat "$source/python-version")"
export DEBIAN_FRONTEND=noninteractive

install() { apt-get update -qq && apt-get install -y -qq "$@"; }
ldconfig -p | grep libseccomp >/dev/null || install libseccomp2

# A Python of our own: Gradescope's harness needs the system's to stay as it is. Students' code
# runs as another user, so it must not lie in root's home.
if [ "$(readlink -f /usr/bin/python3)" = "/usr/bin/python$version" ]; then
    /usr/bin/python3 -c 'import ensurepip' 2>/dev/null || install python3-venv
    /usr/bin/python3 -m venv "$engine"
else
    python3 -m pip --version >/dev/null 2>&1 || install python3-pip
    python3 -m pip install --quiet --target "$base/uv" uv
    UV_PYTHON_INSTALL_DIR="$base/python" "$base/uv/bin/uv" venv --seed \
        --python-preference only-managed --python "$version" "$engine"
fi

"$engine/bin/python" -m pip install --quiet --no-cache-dir --requirement "$source/requirements.txt"
packages="$("$engine/bin/python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')"
cp -r "$source/autograder" "$packages/"
chmod -R a+rX "$packages/autograder"
"$engine/bin/python" -m compileall -q "$packages/autograder"
chmod 700 "$source"

# A course that cannot be graded should fail the build, not the first student.
"$engine/bin/python" -I -m autograder.exports.gradescope.container "$base" --rehearse
