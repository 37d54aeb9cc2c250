// The floor for whatever starts a process.
