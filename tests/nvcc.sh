#!/bin/sh
# usage: nvcc.sh CARD [FILE]
# Compiles kernel files for a card, such as 86 or 90a, leaving out those that need another. With no
# file: every rung, experiment and solution. The card `own` is the oldest that each file allows.
set -eu
card=$1

if [ $# = 1 ]; then
  command -v nvcc >/dev/null || { echo 'skipped: nvcc is not installed' && exit 77; }
  command -v mpicxx >/dev/null || { echo 'skipped: MPI is not installed' && exit 77; }
  find lectures solutions common/problems -name '*.cu' -print0 | xargs -0 -P "$(nproc)" -n1 sh "$0" "$card"
  exit
fi

file=$2
# -cubin is quicker, but skips the host's code. That is the same for every card, so once will do.
[ "$card" = 90a ] && output=-c || output=-cubin
needs=$(sed -n 's|^// lab: needs||p' "$file" | tr ',\n' '  ')
oldest=$(echo "$needs" | sed -n 's|.* sm_\([0-9]*a\{0,1\}\).*|\1|p')
[ "$card" != own ] || card=${oldest:-75}
case $card in [56]? | 7[0-4]) card=75 ;; esac # CUDA 13 has dropped the older ones
case ${oldest:=0} in
  *a) [ "$oldest" = "$card" ] || exit 0 ;;
  *) [ "$oldest" -le "${card%a}" ] || exit 0 ;;
esac

case $file in
  # Stubs and the emulator's cases are faulty on purpose, and some use what only Hopper has.
  tests/* | emulator/tests/*) set -- -w -Itests/consumer/include && card=90a ;;
  *) set -- -Werror all-warnings ;;
esac
case $file in emulator/tests/*/child_*) set -- "$@" -rdc=true ;; esac # kernels that launch kernels
case $needs in *' mpi'*) set -- "$@" -ccbin mpicxx ;; esac
# It makes nvcc half as slow again, so only a file that has such a lambda gets it.
! grep -q '[^]]\] *__device__' "$file" || set -- "$@" --extended-lambda
nvcc -std=c++20 --expt-relaxed-constexpr -Icommon "$@" \
  -Ilectures/10_production_library/library/include \
  -gencode="arch=compute_$card,code=sm_$card" "$output" -o /dev/null "$file"
