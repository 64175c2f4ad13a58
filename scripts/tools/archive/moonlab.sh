#!/bin/sh
# Starts moonlab with the Graphviz and the font that came with it. A link to this file works too.
here=$(readlink -f "$0")
here=${here%/*}
export PATH="$here/bin:$PATH" GVBINDIR="$here/lib/graphviz" FONTCONFIG_FILE="$here/share/fonts/fonts.conf"
export TERMINFO_DIRS="${TERMINFO_DIRS:+$TERMINFO_DIRS:}/etc/terminfo:/lib/terminfo:/usr/share/terminfo"
exec "$here/bin/moonlab" "$@"
