# Node 24 from conda-forge. The package is tested on it too: it has its own SQLite, where Node 20 needs a library.
node_24="${TMPDIR:-/tmp}/heldover-test-node-24"
[ -x "$node_24/bin/node" ] || micromamba create -qy -p "$node_24" -c conda-forge nodejs=24
export HELDOVER_TEST_NODE_24="$node_24/bin/node"
