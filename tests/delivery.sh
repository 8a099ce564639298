#!/bin/sh
# usage: delivery.sh archive|git|gradescope|notebook|browser
# Uses Kernel Lab as it reaches other people, from another folder. Exits 77 if a tool is missing.
set -eu
root=$PWD
build=${LAB_BUILD_DIR:-$root/build}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset LAB_BUILD_DIR LAB_CTEST_GRADES LAB_WORKSPACE LAB_CACHE_DIR
export XDG_CACHE_HOME="$work/cache"
cd "$work"

need() {
  "$@" >/dev/null 2>&1 && return
  echo "skipped: this fails: $*"
  exit 77
}

# A repository of the tracked files as they are now, but with pristine exercises.
copy_checkout() {
  need git -C "$root" rev-parse
  "$build/bin/lab" handout pristine >/dev/null
  mkdir origin
  (cd "$root" && git ls-files -z -co --exclude-standard -- . ':!exercises' | tar -c --null --ignore-failed-read -T -) | tar -xC origin
  mv pristine/exercises origin
  git -C origin init -qb main
  git -C origin add -A
  git -C origin -c user.name=test -c user.email= commit -qm copy
}

test_consumer() {
  cp -r "$root/tests/consumer" consumer
  cmake -S consumer -B consumer/build "$@" >/dev/null
  [ ! -d origin ] || mv origin moved-away
  cmake --build consumer/build --parallel "$(nproc)" >/dev/null
  ctest --test-dir consumer/build --output-on-failure --no-tests=error
}

case $1 in
  archive)
    (cd "$build" && cpack -B "$work/package" >/dev/null)
    mkdir unpacked
    tar -xf package/kernel-lab-*.tar.gz -C unpacked --strip-components 1
    lab=$work/unpacked/bin/lab
    # Where bubblewrap works, the checkout and its build are out of sight.
    away() { "$@"; }
    if bwrap --dev-bind / / true 2>/dev/null; then
      away() { bwrap --dev-bind / / --tmpfs "$build" --tmpfs "$root" "$@"; }
    fi
    away "$lab" demo 09 --backend cpu --only 07 | grep '07_shuffles  *ok'
    away "$lab" eval transpose "$work/unpacked/share/kernel-lab/docs/examples/untuned.cu" --backend cpu
    away "$lab" next 2>&1 | grep 'lab handout'
    away "$lab" handout
    cp "$root/solutions/09_reductions/dot.cu" kernel-lab/exercises/09_reductions
    (cd kernel-lab/exercises && away "$lab" grade 09/dot --backend cpu)
    test_consumer -DCMAKE_PREFIX_PATH="$work/unpacked"
    ;;
  git)
    copy_checkout
    test_consumer -DKERNEL_LAB_URL="file://$work/origin"
    consumer/build/_deps/kernellab-build/bin/lab demo 09 --backend cpu --only 07 | grep '07_shuffles  *ok'
    ;;
  gradescope)
    need python3 --version
    mkdir -p secret/lecture09/exam source submission/nested results
    cp "$root/tests/lecture09/dot/rubric.cpp" "$root/tests/lecture09/dot/stub.cu" secret/lecture09/exam
    "$build/bin/lab" gradescope autograder.zip --lectures 09 --private secret
    python3 -m zipfile -e autograder.zip source
    rm -r secret
    export LAB_AUTOGRADER="$work"
    bash source/setup.sh
    install source/run_autograder .
    cp "$root/solutions/09_reductions/dot.cu" submission/nested/dot.cu
    cp submission/nested/dot.cu submission/exam.cu
    echo '<b>oops' >submission/argmax.cu
    printf '#line 1 "%s"\noops;\n' "$work/source/private/09_reductions/exam/rubric.cpp" >submission/mean_variance.cu
    # As in a container: root, no namespaces, and perhaps no Landlock.
    mkdir bin
    printf '#!/bin/sh\nexit 1\n' >bin/bwrap && chmod +x bin/bwrap
    if [ "$(id -u)" = 0 ]; then
      PATH=$work/bin:$PATH "$build/bin/without_landlock" ./run_autograder | grep 'confined by another user'
    else
      ./run_autograder
    fi
    python3 - <<'END'
import json
results = json.load(open("results/results.json"))
assert results["score"] == 20, results
assert "oops" in results["tests"][4]["output"] and "grading/rubric.hpp" not in str(results), results
assert [test["score"] for test in results["tests"]] == [10, 0, 0, 0, 0, 0, 0, 10], results
assert all(test["output_format"] == "text" and test["max_score"] == 10 for test in results["tests"])
assert "<b>oops" in results["tests"][1]["output"]
END
    # What the zip holds is a handout, so students' own ways of grading must work in it too.
    cp submission/exam.cu source/course/exercises/09_reductions/dot.cu
    (cd source/course && ctest -L lecture09 | grep 'Score: 10/70')
    source/course/lab gpt2 Hello 2>&1 | grep '40/linear  *not handed out yet'
    ;;
  notebook)
    need jupyter execute --help
    copy_checkout
    cp "$root/docs/colab.ipynb" .
    KERNEL_LAB_URL="file://$work/origin" jupyter execute --timeout=1200 --inplace colab.ipynb
    python3 - <<'END'
import json
printed = json.dumps([cell.get("outputs") for cell in json.load(open("colab.ipynb"))["cells"]])
for wanted in ["08_single_pass", "not started", "FAILED", "race on"]:
    assert wanted in printed, (wanted, printed)
END
    ;;
  browser)
    need chromium --version
    "$build/bin/lab" report 03 --backend cpu --out page.html
    # A page beside it measures the real one, at a projector's size.
    cat >probe.html <<'END'
<body><iframe src="page.html" width="1280" height="720"></iframe><script>
onload = () => {
  const page = frames[0].document, all = (what) => [...page.querySelectorAll(what)];
  const inside = (a, b) => a.left >= b.left && a.right <= b.right && a.top >= b.top && a.bottom <= b.bottom;
  const faults = all("svg text").filter((text) => {
    const box = text.getBoundingClientRect();
    return !inside(box, text.ownerSVGElement.getBoundingClientRect()) || box.height < 13;
  }).map((text) => text.textContent);
  if (all("svg").length < 8 || all("img").length < 2) faults.push("pictures are missing");
  if (all("img").some((image) => image.naturalWidth == 0)) faults.push("an image is broken");
  if (page.documentElement.scrollWidth > 1280) faults.push("it scrolls sideways");
  if (all("script, link, [src]:not([src^='data:'])").length) faults.push("it needs other files");
  document.body.textContent = "faults=" + JSON.stringify(faults);
};
</script>
END
    chromium --headless --no-sandbox --disable-gpu --disable-background-networking --allow-file-access-from-files \
      --user-data-dir="$work/profile" --dump-dom "file://$work/probe.html" 2>/dev/null | tee dom
    grep -q 'faults=\[\]' dom
    ;;
  *)
    echo "no such check: $1"
    exit 2
    ;;
esac
