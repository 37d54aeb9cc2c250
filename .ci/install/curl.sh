# The curl example is run by a test.
command -v curl >/dev/null || { apt-get update -qq && apt-get install -y -qq curl; }
