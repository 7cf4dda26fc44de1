"""The running site: its pages, uploads and exports."""
