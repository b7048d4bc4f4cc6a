#!/bin/bash
# ebi-slurpy, generated from the OpenAPI document of v0.0.42: success, exit 3, cancel, and every listing.
. "$(dirname "$0")/lib.sh"
drive slurpy use_slurpy.py
