#!/bin/bash
# zocalo, which checks each answer against its models of v0.0.44, and so needs 26.05: success, exit 3, cancel.
. "$(dirname "$0")/lib.sh"
drive zocalo use_zocalo.py
