site_name: Judging a model
site_description: A hands-on course on the numbers that judge machine-learning models, and how they lie.
site_url: !ENV [SITE_URL, ""]
theme: material
plugins:
  - search
  - course:
      share: [metrics_lib]
