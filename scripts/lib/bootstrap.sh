# Sourced by the scripts that must work on a machine with only Node. The caller sets ROOT to the repository.

PNPM_VERSION=10.34.9
PATH="$PATH:$ROOT/.tools/bin"
export PATH

say() { printf 'tierline: %s\n' "$*" >&2; }

have() { command -v "$1" >/dev/null 2>&1; }

need_node() {
  if have node && node -e 'const [a, b] = process.versions.node.split("."); process.exit(a * 100 + +b < 2019 ? 1 : 0)'; then
    return
  fi
  say "Building Tierline needs Node.js 20.19 or later, and found: $(node --version 2>/dev/null || echo none)."
  exit 1
}

# Puts the pinned pnpm first on PATH, where package scripts find it too.
need_pnpm() {
  [ "$(pnpm --version 2>/dev/null)" = "$PNPM_VERSION" ] && return
  say "Getting pnpm $PNPM_VERSION through npx."
  pnpm_path=$(npx --yes --package="pnpm@$PNPM_VERSION" --call 'command -v pnpm') || exit 1
  PATH="$(dirname "$pnpm_path"):$PATH"
}

# Leaves the shell in ROOT, with dependencies installed and every package built.
install_and_build() {
  cd "$ROOT" || exit 1
  need_node
  need_pnpm
  pnpm install --frozen-lockfile --config.confirm-modules-purge=false || exit 1
  pnpm build || exit 1
}

# Installs those of the named programs that are missing, and fails if it cannot. The names are in ./install.
need_programs() { sh "$ROOT/scripts/lib/install" "$@"; }
