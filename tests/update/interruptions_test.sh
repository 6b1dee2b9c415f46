#!/usr/bin/env bash
# An update is killed, or a tool fails, at the steps that write. The copy must then be as it was, or
# the next ./course must finish the update.
# shellcheck source=tests/update/helpers.sh
source "$(dirname "${BASH_SOURCE[0]}")/helpers.sh"

# Stand-ins that count the steps, and do $FAULT in place of step $LAST_STEP.
for name in mv git; do
  # shellcheck disable=SC2016
  tool "$scratch/bin/$name" 'if [[ $0 == */mv || " $* " =~ \ (fetch|checkout-index|update-index|update-ref)\  ]]; then
      echo >>"$STEPS"
      mapfile steps <"$STEPS"
      if ((${#steps[@]} == LAST_STEP)); then eval "$FAULT"; fi
    fi
    exec '"$(type -P "$name")"' "$@"'
done

# faulty_update FAULT STEP OPTION...: false if the update has fewer steps.
faulty_update() {
  : >"$home/steps"
  said=$(env PATH="$scratch/bin:$PATH" STEPS="$home/steps" FAULT="$1" LAST_STEP="$2" \
    setsid "$copy/course" update "${@:3}" 2>&1) || true
  (($(wc -l <"$home/steps") >= $2))
}

do_some_work() {
  put "$copy/$multiply/exercise.cu" "my answer"
  put "$copy/$add/demo.cpp" "my demo"
  put "$copy/.course/progress.json" "my progress"
  rm "$release/common/gone.cpp"
  publish {"$vector","$multiply"}/exercise.cu "$add/demo.cpp"
}

# survives FAULT STRIDE OPTION...: tries every STRIDEth step.
survives() {
  local step before after
  cp -a "$copy" start
  before=$(state_of "$copy")
  update 0 "${@:3}"
  after=$(state_of "$copy" | sort)
  for ((step = 1; ; step += $2)); do
    rm -rf "$copy" && cp -a start "$copy"
    faulty_update "$1" "$step" "${@:3}" || break
    if [[ ! -d $copy/.course/update && $(state_of "$copy") == "$before" ]]; then
      update 0 "${@:3}"
    else
      exits 0 "$copy/course" init --help
    fi
    [[ $(state_of "$copy" | sort) == "$after" ]] || fail "\"$1\" at step $step left another copy"
    is .course/progress.json "my progress"
    holds "$copy/.course/kept" "my demo"
    lacks "$copy/.course/update"
  done
  ((step > 8)) || fail "the update had only $step steps"
}

clone_with_work() {
  new_clone
  put "$copy/$add/exercise.cu" "my committed answer"
  commit "$copy"
  do_some_work
}

test_a_clone_is_killed() {
  clone_with_work
  survives 'kill -KILL 0' 1
}

test_a_tool_fails_in_a_clone() {
  clone_with_work
  survives 'exit 1' 4
}

test_a_hand_out_is_killed() {
  publish_first_release
  exits 0 "$release/course" init "$copy" --no-solutions
  do_some_work
  survives 'kill -KILL 0' 4 --from "$release"
}

test_the_learner_works_on_after_a_kill_inside_git() {
  clone_with_work
  # shellcheck disable=SC2016
  tool "$copy/.git/hooks/reference-transaction" 'if [[ $1 == prepared ]] && grep -q refs/heads/; then kill -KILL 0; fi'
  exits 137 setsid "$copy/course" update
  has "$copy/.git/refs/heads/main.lock"
  rm "$copy/.git/hooks/reference-transaction"
  put "$copy/$vector/exercise.cu" "my newest answer"
  put "$copy/$add/demo.cpp" "my newest demo"
  update 0
  says "Finishing an update"
  has_release
  is "$vector/exercise.cu" "my newest answer"
  holds "$copy/.course/kept" "my newest demo"
  commit "$copy"
}

run_release_tests
