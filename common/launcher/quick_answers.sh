# shellcheck shell=bash
# --help and list only read, so they answer while another command is building.

# The other command may be linking bin/course at this moment, so they run a finished copy.
finished_runner=bin/.finished-course

# keep_finished_runner BUILD: call with the lock held, after the runner was built.
keep_finished_runner() {
  [[ $1/bin/course -nt $1/$finished_runner ]] || return 0
  cp "$1/bin/course" "$1/$finished_runner.new" &&
    mv -f "$1/$finished_runner.new" "$1/$finished_runner"
}

# only_reads ARGUMENT...
only_reads() {
  local word
  case ${1:-} in list | help) return ;; esac
  for word in "$@"; do
    case $word in
      --) break ;; # The rest is for the learner's program.
      -h | --help) return ;;
    esac
  done
  return 1
}

# answer_without_building ROOT BUILD ARGUMENT...: does not return.
answer_without_building() {
  if [[ -x $2/$finished_runner ]]; then exec "$2/$finished_runner" "${@:3}"; fi
  say "Another command is still setting the course up, so this answer is a short one."
  if [[ ${*:3} == list ]]; then
    # shellcheck source=common/launcher/lessons.sh
    source "$1/common/launcher/lessons.sh"
    lessons_in "$1"
    exit 0
  fi
  echo "Usage: ./course [COMMAND]. $1/docs/commands.md describes each command and its options."
  # list with options was not answered.
  [[ $3 != list || " ${*:3} " =~ \ (-h|--help)\  ]] || exit 3
  exit 0
}
