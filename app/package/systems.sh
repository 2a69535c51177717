# shellcheck shell=bash
# Shared by the scripts that build or test for other systems, which set $root first. MIRROR names another Debian mirror.
source "$root/third_party/setup.sh"
mirror=${MIRROR:-http://deb.debian.org/debian}

# build FOLDER TARGET...
build() { cmake --build "$root/$1" --parallel "$(nproc)" --target "${@:2}"; }

# build_here TARGET...: builds for this system.
build_here() {
  install_packages run test
  configure release "run test"
  build build "$@"
}

# compare_hashes COMMAND...: fails unless this build of preset_hashes prints what this system's does. STEPS sets the steps.
compare_hashes() {
  local arguments=("$root/assets/scenes" "${STEPS:-120}") own other
  build_here preset_hashes
  own=$("$root/build/preset_hashes" "${arguments[@]}")
  other=$("$@" "${arguments[@]}" | tr -d '\r')
  diff <(echo "$own") <(echo "$other")
  echo "All $(wc -l <<<"$own") presets give the same hash after ${arguments[1]} steps"
}

# make_root SUITE FOLDER OPTION...: makes a Debian root with mmdebstrap, unless it is there.
make_root() {
  [[ ! -e $2 ]] || return 0
  rm -rf --one-file-system "$2.partial"
  mkdir -p "$2.partial"
  mmdebstrap --quiet --dpkgopt=force-unsafe-io "${@:3}" "$1" "$2.partial" "$mirror"
  mv "$2.partial" "$2"
}

# within ROOT COMMAND: runs a line of bash in a root. Its mounts are private, so they end with it.
within() {
  # shellcheck disable=SC2016
  unshare --mount bash -ec 'mount -t proc proc "$0/proc"; mount --rbind /dev "$0/dev"; exec chroot "$0" "$@"' "$1" \
    env -i PATH=/usr/sbin:/usr/bin HOME=/root DEBIAN_FRONTEND=noninteractive bash -euo pipefail -c "$2"
}

# copy_documents FOLDER: adds the manual, the licence and the fonts with their terms to a portable build.
copy_documents() {
  mkdir -p "$1/fonts" "$1/third_party"
  cp -r "$root"/{README.md,LICENSE,docs} "$1"
  cp "$root/third_party/NOTICES.md" "$1/third_party"
  cp /usr/share/fonts/opentype/inter/Inter-{Regular,SemiBold}.otf /usr/share/fonts/truetype/nanum/NanumGothic.ttf \
    /usr/share/fonts/truetype/fork-awesome/forkawesome-webfont.ttf "$1/fonts"
  copy_terms "$1" fonts-inter fonts-nanum fonts-fork-awesome python3-glad
}

# copy_terms FOLDER PACKAGE...
copy_terms() {
  local package
  for package in "${@:2}"; do cp "/usr/share/doc/$package/copyright" "$1/third_party/$package.copyright"; done
}
