"""A whole site in one file: a snapshot of its database, and the stored files to which the snapshot refers.

The secret key and the sessions stay out. No password, token or second factor depends on the key, while with
either of them a reader of the backup could sign in to the live site as anyone.
"""
