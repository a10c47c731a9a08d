#!/usr/bin/env bash
# package.sh BUILD: leaves a .deb and a tarball of that build in BUILD/packages.
# DEB_MAINTAINER is who the package names; by default, the author of the last commit.
set -euo pipefail
umask 022
build=$(realpath "${1:?usage: deploy/package.sh BUILD}")
cd "$(dirname "$0")"

version=$("$build/bin/tutti" --version | cut -d' ' -f2)
architecture=$(dpkg --print-architecture)
maintainer=${DEB_MAINTAINER:-$(git log -1 --format='%an <%ae>')}
export SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-$(git log -1 --format=%ct)}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/debian/tutti
doc=$root/usr/share/doc/tutti
packages=$build/packages

make_tarball() {
  tar -C "$root/usr" --transform "s|^\.|tutti-$version|" --sort=name --owner=0 --group=0 \
    --mtime="@$SOURCE_DATE_EPOCH" -czf "$packages/tutti-$version-linux-$architecture.tar.gz" . \
    -C "$PWD/.." ./LICENSE
}

# What Debian 12 wants in another place or form than `cmake --install` gives.
follow_policy() {
  mkdir "$root/lib"
  mv "$root/usr/lib/systemd" "$root/lib/"
  install -D -m 644 tutti.yaml "$root/etc/tutti/tutti.yaml"
  sed "s/@YEAR@/$(date -u -d "@$SOURCE_DATE_EPOCH" +%Y)/" debian/copyright >"$doc/copyright"
  printf 'tutti (%s) stable; urgency=medium\n\n  * Release %s.\n\n -- %s  %s\n' \
    "$version" "$version" "$maintainer" "$(date -uR -d "@$SOURCE_DATE_EPOCH")" >"$doc/changelog"
  gzip -9n "$doc/changelog" "$root"/usr/share/man/man1/*
}

# Those that are loaded on first use are not seen here, and are named in debian/control.
linked_libraries() (
  cd "$work"
  printf 'Source: tutti\n\nPackage: tutti\nArchitecture: any\n' >debian/control
  dpkg-shlibdeps -O --warnings=0 "$root"/usr/bin/{tutti,tutti-runner,ctx} | cut -d= -f2-
)

make_deb() {
  local size libraries control
  size=$(du -sk --apparent-size "$root" | cut -f1)
  install -D -t "$root/DEBIAN" debian/{postinst,prerm,postrm}
  libraries=$(linked_libraries)
  control=$(<debian/control)
  control=${control/@VERSION@/$version}
  control=${control/@ARCHITECTURE@/$architecture}
  control=${control/@MAINTAINER@/"$maintainer"}
  control=${control/@SIZE@/$size}
  echo "${control/@LIBRARIES@/$libraries}" >"$root/DEBIAN/control"
  echo /etc/tutti/tutti.yaml >"$root/DEBIAN/conffiles"
  (cd "$root" && find lib usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)
  dpkg-deb --root-owner-group -Zgzip --build "$root" "$packages" >/dev/null
}

rm -rf "$packages"
mkdir "$packages"
cmake --install "$build" --prefix "$root/usr" >/dev/null
strip --remove-section=.comment --remove-section=.note "$root"/usr/bin/{tutti,tutti-runner,ctx}
strip --strip-debug --remove-section=.comment -D "$root"/usr/lib/tutti/*.a
make_tarball
follow_policy
make_deb
ls "$packages"/*
lintian --fail-on error,warning --tag-display-limit 0 "$packages"/*.deb
