#!/usr/bin/env bash
# Checks what `make wheel` left in dist/, as a user would install it, outside the checkout.
# OLDEST and NEWEST name the two Pythons. The emulated CPUs need qemu-user on x86-64 Linux.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
wheel=$(echo "$root"/dist/*.whl)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fresh() { # A venv's name, its Python, and what to install.
    "$2" -m venv "$1"
    "$1/bin/pip" install --quiet "${@:3}"
}
readme() { # The README's examples, with no Rust, or anything else, on the PATH.
    PATH="" "$1/bin/python" -c 'import doctest, re, sys
text = "\n".join(re.findall(r"(?s)```pycon\n(.*?)```", open(sys.argv[1], encoding="utf-8").read()))
result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, "README", None, 0))
sys.exit(result.failed or not result.attempted)' "$root/README.md"
    echo "The README runs from the $1."
}
with_tests() {
    fresh "$@" "$wheel" -r "$root/requirements/tools.txt"
    "$1/bin/pip" install --quiet --no-deps --ignore-requires-python -r "$root/requirements/peers.txt"
    (cd "$root" && "$scratch/$1/bin/pytest" -q -p no:cacheprovider)
}

test "$(wc -c <"$wheel")" -lt 5000000
python3 -m zipfile -l "$wheel" | grep THIRD-PARTY-NOTICES.txt
fresh wheel python3 "$wheel"
readme wheel
fresh sdist python3 "$root"/dist/*.tar.gz
readme sdist
fresh clone python3 "git+file://$root"
readme clone
with_tests oldest "${OLDEST:-python3.10}" "numpy==1.26.*"
with_tests newest "${NEWEST:-python3.14}"

# No AVX at all, then AVX2 without AVX-512. OpenBLAS is left to detect each by itself.
for cpu in Nehalem Haswell; do
    (cd "$root" && env -u OPENBLAS_CORETYPE qemu-x86_64 -cpu "$cpu" "$scratch/oldest/bin/python" -m pytest -q \
        -p no:cacheprovider tests/test_properties.py tests/test_drop_ins.py tests/test_precision.py \
        -k "properties or fixture or (equals_cdt and 65) or (every_path and 200)")
done
