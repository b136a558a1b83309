#!/bin/sh
# Installs the packages in /opt/burnish/lib, with no network, as /opt/burnish/out/python.
set -eu

lib=/opt/burnish/lib
prefix=/opt/burnish/out/python
HOME=$(mktemp -d)
export HOME

{
    echo @EXPLICIT
    printf 'file://%s\n' "$lib"/*.conda
} > "$HOME/packages.txt"
install -m 755 "$lib/micromamba" "$HOME/micromamba"
"$HOME/micromamba" create --quiet --yes --no-rc --offline --always-copy \
    --root-prefix "$HOME/root" --prefix "$prefix" --file "$HOME/packages.txt"

# pip runs from the wheel that Python comes with, so the sandbox is left with no installer.
"$prefix/bin/python" "$(echo "$prefix"/lib/python3.??/ensurepip/_bundled/pip-*.whl)/pip" \
    install --quiet --isolated --no-index --no-deps --no-cache-dir "$lib"/*.whl

# Nothing can be written later, so the standard modules that the tools import are compiled now.
mkdir "$HOME/empty"
cd "$HOME/empty"
"$prefix/bin/python" -c 'import coverage, libcst, pytest; pytest.main(["-qq"])'

# Thousands of files that nothing here reads, and whose times would be checked at every start.
cd "$prefix"
rm -rf "$HOME" include man share/doc share/info share/man share/terminfo lib/terminfo \
    lib/python3.??/ensurepip lib/python3.??/idlelib lib/python3.??/site-packages/libcst/tests
