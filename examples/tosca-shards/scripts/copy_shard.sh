#!/bin/bash
cp "${file:?}" "$file.${suffix:?}"
