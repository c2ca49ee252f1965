"""What every job needs: argument checks, files, threads, a cluster and model files."""
