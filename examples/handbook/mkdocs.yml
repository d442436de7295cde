site_name: Handbook for volunteers
docs_dir: docs
