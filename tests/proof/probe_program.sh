#!/usr/bin/env bash
# Usage: probe_program.sh <vk-subgroup>
# Lavapipe runs 8 lanes here. The program must accept that claim, and exit with 1 on another.
set -u
export VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation:VK_LAYER_VKSG_impostor
program=$1

# expect <claimed size> <exit status> <text in the output>
expect() {
    output=$(VKSG_CLAIMED_SIZE=$1 "$program" probe 2>&1)
    status=$?
    echo "$output"
    [[ $status == "$2" && $output == *"$3"* && $output != *VUID* ]] || exit 1
}

expect 8 0 "ways run as promised"
expect 32 1 MISMATCH
