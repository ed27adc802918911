#!/bin/sh
# Registers this folder's Workup for the current user: menu entry, icon, file type and command.
set -eu

here=$(dirname "$(readlink -f "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/workup.desktop
type=$data/mime/packages/workup.xml
svg=$data/icons/hicolor/scalable/apps/workup.svg
png=$data/icons/hicolor/256x256/apps/workup.png
link=$HOME/.local/bin/workup

# A `workup` that came some other way, as from pipx, is not ours to replace or remove.
link_is_ours() {
    [ -L "$link" ] && { [ ! -e "$link" ] || [ -d "$(dirname "$(readlink "$link")")/_internal" ]; }
}

register() {
    for file in "$entry" "$type" "$svg" "$png" "$link"; do
        mkdir -p "$(dirname "$file")"
    done
    cp "$here/desktop/workup.xml" "$type"
    cp "$here/icons/workup.svg" "$svg"
    cp "$here/icons/workup.png" "$png"
    # Escaped twice: as a quoted argument, then as a value in a desktop entry.
    program=$(printf '%s\n' "$here/workup-gui" | sed -e 's/["`$\\]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')
    # GLib looks for the program before it undoes %%, so it is given one that it can find.
    case $here in *%*) launcher="env " ;; *) launcher= ;; esac
    {
        grep -v '^Exec=' "$here/desktop/workup.desktop"
        printf 'Exec=%s"%s" %%f\n' "$launcher" "$program"
    } >"$entry"
    if link_is_ours || [ ! -e "$link" ]; then
        ln -sfn "$here/workup" "$link"
    else
        printf '%s is another program, and is left as it is.\n' "$link"
    fi
    echo "Workup is in the menu and opens .workup files. If you move this folder, run this again."
}

unregister() {
    rm -f "$entry" "$type" "$svg" "$png"
    if link_is_ours; then rm "$link"; fi
    echo "Workup is out of the menu. Delete this folder to finish."
}

refresh() {
    if ! command -v "$1" >/dev/null; then
        echo "$1 is missing, so the desktop may not notice the change to .workup files." >&2
    elif [ -d "$2" ]; then
        "$1" "$2"
    fi
}

case "$*" in
"") register ;;
--uninstall) unregister ;;
*)
    echo "usage: install.sh [--uninstall]" >&2
    exit 2
    ;;
esac
refresh update-mime-database "$data/mime"
refresh update-desktop-database "$data/applications"
# Icon caches go by the folder's time.
touch -c "$data/icons/hicolor"
