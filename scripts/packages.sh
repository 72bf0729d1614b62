# shellcheck shell=bash
# The Debian packages that each script needs, and how they get installed.

case $(uname -m) in
aarch64) CROSS_PACKAGES=(gcc-x86-64-linux-gnu libc6-dev-amd64-cross) ;;
*) CROSS_PACKAGES=(gcc-aarch64-linux-gnu libc6-dev-arm64-cross) ;;
esac
OPTIONAL_TARGET_PACKAGES=(gcc-i686-linux-gnu libc6-dev-i386-cross gcc-arm-linux-gnueabihf
    libc6-dev-armhf-cross gcc-powerpc64le-linux-gnu libc6-dev-ppc64el-cross gcc-s390x-linux-gnu
    libc6-dev-s390x-cross gcc-riscv64-linux-gnu libc6-dev-riscv64-cross)

# shellcheck disable=SC2034 # the scripts that source this file use them
{
    BUILD_PACKAGES=(gcc libc6-dev cmake make pkgconf libglib2.0-dev libjansson-dev libclang-19-dev
        libclang-rt-19-dev libstdc++-12-dev)
    RUN_PACKAGES=(clang qemu-user "${CROSS_PACKAGES[@]}")
    TEST_PACKAGES=(libcmocka-dev libclang-rt-dev clang-14 clang-22 tcc pcc chromium libxml2-utils
        "${OPTIONAL_TARGET_PACKAGES[@]}" cmark-gfm clang-19 llvm-14 llvm-22 gfortran
        gfortran-aarch64-linux-gnu flang-19 flang-22 libffi-dev g++ g++-aarch64-linux-gnu
        libclang-rt-14-dev)
    # Debian's plain rustc is too old, and rustup's serves as well.
    command -v rustc >/dev/null || TEST_PACKAGES+=(rustc-web)
    LINT_PACKAGES=(clang-format clang-tidy shellcheck git)
    PACKAGING_PACKAGES=(dpkg-dev file git man-db)
}

install_missing() {
    local package missing=() as_root=()

    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian, so nothing is installed. You need the equivalents of: $*" >&2
        return
    fi
    for package in "$@"; do
        if [ "$(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null)" != installed ]; then
            missing+=("$package")
        fi
    done
    if [ ${#missing[@]} -eq 0 ]; then
        return
    fi
    echo "Installing Debian packages: ${missing[*]}" >&2
    if [ "$(id -u)" -ne 0 ]; then
        as_root=(sudo)
    fi
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}"
}
