#!/bin/bash
mkdir -p "${path:?}"
