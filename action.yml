name: trueup check
description: Says what a pull request does to the app's pages, and keeps one comment up to date with it.

inputs:
  project:
    description: The app's folder. Install its dependencies in an earlier step.
    default: .
  fail-on-change:
    description: Also fail if anything looks different.
    default: "false"
  styles-only:
    description: Also fail on a change of logic.
    default: "false"
  token:
    description: For the comment. It needs to write to pull requests.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v7
      with: { python-version: "3.12", update-environment: false }
    - name: Install trueup
      shell: bash
      env: { PYTHON: "${{ steps.python.outputs.python-path }}" }
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/trueup"
        "$RUNNER_TEMP/trueup/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
    - id: check
      name: Check
      shell: bash
      env:
        PROJECT: ${{ inputs.project }}
        BASE: ${{ github.event.pull_request.base.sha }}
        FAIL_ON_CHANGE: ${{ inputs.fail-on-change }}
        STYLES_ONLY: ${{ inputs.styles-only }}
      run: |
        if [ -z "$BASE" ]; then
          echo "::error::This action checks a pull request. Run it on the pull_request event."
          exit 2
        fi
        out="$RUNNER_TEMP/trueup-check"
        mkdir -p "$out"
        flags=(--base "$BASE" --markdown "$out/comment.md" --html "$out/report.html")
        if [ "$FAIL_ON_CHANGE" = true ]; then flags+=(--fail-on-change); fi
        if [ "$STYLES_ONLY" = true ]; then flags+=(--styles-only); fi
        # An earlier run's verdict must not stay in the comment.
        echo "## trueup check: it could not run. The job's log says why." >"$out/comment.md"
        code=0
        "$RUNNER_TEMP/trueup/bin/trueup" check "${flags[@]}" -- "$PROJECT" || code=$?
        echo "code=$code" >>"$GITHUB_OUTPUT"
        echo "name=trueup-check-$(printf %s "$PROJECT" | cksum | cut -d' ' -f1)" >>"$GITHUB_OUTPUT"
        cat "$out/comment.md" >>"$GITHUB_STEP_SUMMARY"
    - id: report
      uses: actions/upload-artifact@v7
      with:
        name: ${{ steps.check.outputs.name }}
        path: ${{ runner.temp }}/trueup-check/report.html
        if-no-files-found: ignore
        overwrite: true
    # A fork's token can only read. Its verdict is in the job's summary.
    - name: Comment
      if: github.event.pull_request.head.repo.full_name == github.repository && github.actor != 'dependabot[bot]'
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        NUMBER: ${{ github.event.pull_request.number }}
        MARK: <!-- ${{ steps.check.outputs.name }} -->
        REPORT: ${{ steps.report.outputs.artifact-url }}
      run: |
        body="$RUNNER_TEMP/trueup-check/body.md"
        { echo "$MARK"; cat "$RUNNER_TEMP/trueup-check/comment.md"; } >"$body"
        if [ -n "$REPORT" ]; then printf '\n[The report, with pictures](%s)\n' "$REPORT" >>"$body"; fi
        issues="repos/$GITHUB_REPOSITORY/issues"
        ids=$(gh api --paginate "$issues/$NUMBER/comments" --jq '.[] | select(.body | startswith(env.MARK)) | .id')
        if [ -n "$ids" ]; then
          gh api --silent --method PATCH "$issues/comments/${ids%%[!0-9]*}" --field "body=@$body"
        else
          gh api --silent --method POST "$issues/$NUMBER/comments" --field "body=@$body"
        fi
    - name: Verdict
      shell: bash
      env: { CODE: "${{ steps.check.outputs.code }}" }
      run: exit "$CODE"
