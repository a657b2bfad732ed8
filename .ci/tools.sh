# Shared by the scripts here, which install what they need.
set -euo pipefail
CALLED_FROM=$PWD
cd "$(dirname "${BASH_SOURCE[0]}")/.."

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo -E "$@"; fi; }

need_packages() {
    if command -v apt-get >/dev/null && ! dpkg -s "$@" >/dev/null 2>&1; then
        as_root apt-get update -qq
        as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
    fi
}

need_micromamba() {
    command -v micromamba >/dev/null || { echo "Install micromamba first: it fetches the bundles' Python." >&2; exit 1; }
}

need_uv() {
    type -P uv >/dev/null || python3 -m pip install --quiet uv
    UV=$(type -P uv || python3 -c "import uv; print(uv.find_uv_bin())")
    export UV
}
uv() { "$UV" "$@"; }

# Starts the calling script again on a virtual screen, if there is no other.
need_display() {
    [ -z "${DISPLAY:-}" ] || return 0
    need_packages xvfb xauth
    cd "$CALLED_FROM"
    exec xvfb-run --auto-servernum --server-args="-screen 0 1920x1080x24 -ac" "$0" "$@"
}

QT_PACKAGES=(libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon0 fonts-noto-core fonts-noto-cjk)
BUNDLED_PYTHON=3.12
