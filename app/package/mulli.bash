# shellcheck shell=bash
# Completion for mulli. The flags come from its own help.
_mulli() {
  local current=${COMP_WORDS[COMP_CWORD]} command=() words
  case ${COMP_WORDS[COMP_CWORD - 1]} in
    --trace | --trace-values | --save | -o | --output) return ;; # a file, by default
    --hold)
      compopt +o default 2>/dev/null || true
      mapfile -t COMPREPLY < <(compgen -W 'up down left right {a..z} {0..9} enter backspace insert home end page_up page_down' -- "$current")
      return
      ;;
    --set | --until | --print | --steps | --every | --threads | --size | --frames | --show | --select)
      compopt +o default 2>/dev/null || true
      return
      ;;
  esac
  ((COMP_CWORD > 1)) && [[ ${COMP_WORDS[1]} =~ ^(run|shot|export|check)$ ]] && command=("${COMP_WORDS[1]}")
  if [[ $current == -* ]]; then
    words=$("$1" "${command[@]}" --help | grep -o -- '--[a-z][a-z-]*' | sort -u)
  else
    words=$("$1" list)
    ((COMP_CWORD > 1)) || words+=" list run shot export check schema"
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current" || true
    compgen -d -- "$current" || true
    compgen -f -- "$current" | grep -iE '\.(json|gltf|glb|obj|stl)$')
}
complete -o default -o filenames -F _mulli mulli
