# Which shell commands run unasked, which wait for a yes, and which never run. `sayso policy COMMAND` explains a verdict.
# What runs unasked runs in a sandbox with no writes and no sockets, so `allow` suits only commands that need neither:
# that is why curl, gh, kubectl and most of docker ask, even to read.
limits: { seconds: 30, approved_seconds: 300, output_bytes: 262144 }

credentials:
  paths:
    [~/.ssh, ~/.gnupg, ~/.aws, ~/.azure, ~/.kube, ~/.docker, ~/.netrc, ~/.npmrc, ~/.pypirc, ~/.pgpass, ~/.my.cnf, ~/.env,
     ~/.git-credentials, ~/.password-store, ~/.vault-token, ~/.cargo/credentials.toml, ~/.config/gh, ~/.config/gcloud,
     ~/.config/rclone, ~/.local/share/keyrings, ~/.mozilla, ~/.thunderbird, ~/.config/google-chrome, ~/.config/chromium,
     ~/.bash_history, ~/.zsh_history, ~/Library/Keychains, ~/Library/Cookies, /etc/shadow, /etc/shadow-, /etc/gshadow,
     /etc/gshadow-, /etc/ssl/private, /etc/NetworkManager/system-connections]
  files: >-
    (?xi) (^|[/=:]) (\.env(rc|\.[a-z.]+)? | id_(rsa|dsa|ecdsa|ed25519)[^/]* | \.?(credentials|secrets?)\.[a-z]+ | \.htpasswd) $
    | \.(pem|p12|pfx|kdbx|jks|keystore|keychain(-db)?|tfstate)$ | [a-z0-9*]\.(key|env)$ | /(credentials|secrets?)(/|$)
    | (^|/)environ$ | ^/proc/.*(mem|kcore|[*?])$ | ^/dev/(k?mem|sd|nvme|vd|r?disk|input|tcp|udp)
  # A search or a glob can stray into these without naming them.
  unreadable:
    - /\.env(rc|[._-][^/]*)?$
    - /id_(rsa|dsa|ecdsa|ed25519)[^/.]*$
    - "[^/]\\.(env|key|pem|p8|p12|pfx|ppk|kdbx|jks|keystore|keychain|keychain-db|tfstate|tfstate\\.backup|tfvars)$"
    - /(\.|client_|[^/]*[._-])?([Cc]redentials|[Ss]ecrets?)(\.(json|yaml|yml|toml|ini|txt|xml|csv|conf|cfg|properties))?$
    - /\.?(credentials|secrets?)/[^/]+$
    - /\.(netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials|vault-token|dev\.vars)$
  readable:
    - /(cacert|cert|ca-bundle|tls-ca-bundle)\.pem$
    - ^/(etc|usr|opt)/.*/certs/
    - /\.env\.(example|sample|template)$
    - /(site-packages|dist-packages|node_modules)/
  variables: (?i)key|token|secret|passw|passphrase|credential|auth|cookie|_pat$|_dsn$|database_url
  withheld: _API_KEY$|^SAYSO_.*(KEY|TOKEN)

program_folders: /bin /sbin /usr/bin /usr/sbin /usr/local/bin /opt/homebrew/bin
harmless_variables: ^(LANG|LC_[A-Z]+|TZ|NO_COLOR|COLUMNS|LINES|[a-z]+[0-9]*)$
harmless_outputs: /dev/null /dev/stdout /dev/stderr
forbidden_outputs: ^/dev/(sd|hd|vd|xvd|nvme|mmcblk|r?disk|mapper/|k?mem)|^/proc/sysrq-trigger

grammars:
  - programs: env
    valued: -u --unset -C --chdir
    switches: -i --ignore-environment -0 --null -v --debug
    wraps: { assignments: true }
  - programs: xargs
    valued: -n -I -J -L -P -d -s -E -a -R -S --max-args --max-procs --delimiter --max-chars --arg-file
    switches: -0 -r -t -x --null --no-run-if-empty --verbose --exit --show-limits
    wraps: { feeds: true }
  - { programs: nice, valued: -n --adjustment, wraps: {} }
  - { programs: timeout, valued: -s -k --signal --kill-after, switches: --preserve-status --foreground, wraps: { skip: 1 } }
  - { programs: stdbuf, valued: -i -o -e, wraps: {} }
  - { programs: caffeinate, valued: -t -w, switches: -d -i -m -s -u, wraps: {} }
  - { programs: command builtin time exec nohup setsid watch, switches: -p, wraps: {} }
  - { programs: sudo doas pkexec, valued: -u -g --user, wraps: { assignments: true } }
  - { programs: bash sh zsh dash, switches: -c -e -u -x, wraps: { line_after: -c } }
  - { programs: find, whole_words: true, runs_after: -exec -execdir }
  - { programs: fd fdfind, valued: -e -t -d -E -S -c -j -o, runs_after: -x -X --exec --exec-batch }
  - programs: git
    valued: -C --git-dir --work-tree --sort --format
    switches: --no-pager -P --no-optional-locks --literal-pathspecs --bare
  - { programs: sort, valued: -k -t -S }
  - { programs: uniq, valued: -f -s -w }
  - { programs: xxd, whole_words: true, valued: -l -s -c -g }
  - { programs: sed, valued: -e --expression }
  - { programs: awk gawk mawk, valued: -F -v }
  - { programs: date, valued: -d --date -r --reference }
  - { programs: tar, dashless: true, valued: -f -C }
  - { programs: journalctl, valued: -u -n -p -o -t -g -S -U }
  - { programs: dmesg, valued: -l -f }
  - programs: ip
    whole_words: true
    valued: -f -family
    switches: -4 -6 -0 -s -stats -statistics -d -details -br -brief -j -json -p -pretty -o -oneline -c -color -h -human
  - { programs: networksetup plutil textutil sips defaults codesign java, whole_words: true, switches: -currentHost }
  - { programs: npm pnpm yarn, switches: -g --global }

rules:
  # Never.
  - name: delete-everything
    decision: forbid
    would: delete the whole system or your whole home folder
    programs: rm
    with: -r -R --recursive
    some_operand: &vital ^(/|~|/(bin|boot|dev|etc|home|lib|lib64|root|sbin|usr|var|System|Library|Users|Applications)|/(home|Users)/[^/]+)[/.]*\*?$
    examples: [rm -rf /, rm -r -f ~, 'sudo rm -rf "$HOME"/*', "ls; bash -c 'rm -fr /*'"]
    counterexamples: [rm -rf ~/Downloads/old, rm -rf /tmp/build]
  - name: open-up-everything
    decision: forbid
    would: change who may use the whole system or your whole home folder
    programs: chmod chown chgrp
    with: -R --recursive
    some_operand: *vital
  - name: format-disk
    decision: forbid
    would: erase a disk
    programs: mkfs mkfs.ext2 mkfs.ext3 mkfs.ext4 mkfs.xfs mkfs.btrfs mkfs.vfat mkfs.fat mkfs.ntfs mke2fs mkswap wipefs blkdiscard shred
    some_operand: ^/dev/
  - { name: erase-disk, decision: forbid, would: erase a disk, programs: diskutil, subcommands: [eraseDisk, zeroDisk, secureErase] }
  - name: overwrite-disk
    decision: forbid
    would: overwrite a disk
    programs: dd
    some_operand: ^of=/dev/(sd|hd|vd|xvd|nvme|mmcblk|r?disk)
    examples: [dd if=/dev/zero of=/dev/sda]
  - name: answer-for-you
    decision: forbid
    would: let me answer my own questions
    programs: sayso
    subcommands: [do, run]

  # After a yes. Whatever no rule allows is asked about anyway; these only word the question.
  - { name: delete, decision: confirm, would: delete files, programs: rm rmdir unlink trash trash-put, deletes: true }
  - { name: shred, decision: confirm, would: destroy the contents of files, programs: shred truncate dd }
  - { name: find-delete, decision: confirm, would: delete the files that it finds, programs: find, with: -delete }
  - { name: move, decision: confirm, would: move or overwrite files, programs: mv cp rsync ln install tee }
  - { name: create, decision: confirm, would: create files, programs: mkdir touch }
  - { name: permissions, decision: confirm, would: change who may use files, programs: chmod chown chgrp }
  - { name: administrator, decision: confirm, would: act as the administrator, programs: sudo doas pkexec su }
  - { name: end-programs, decision: confirm, would: end running programs, programs: kill pkill killall }
  - { name: power, decision: confirm, would: shut down or restart this computer, programs: shutdown reboot poweroff halt }
  - { name: network, decision: confirm, would: use the network, programs: curl wget ssh scp sftp nc ping gh aws gcloud az }
  - name: git-push
    decision: confirm
    would: push commits to a remote
    programs: git
    subcommands: [push]
    examples: [git add a.txt && git commit -m x && git push]
  - { name: git-discard, decision: confirm, would: risk uncommitted work, programs: git, subcommands: [reset, clean, restore, checkout] }
  - { name: git-record, decision: confirm, would: change the repository, programs: git, subcommands: [add, commit, merge, rebase, pull] }
  - { name: print-secret, decision: confirm, would: read credentials, programs: security pass secret-tool gpg }
  - { name: others-variables, decision: confirm, would: read credentials, programs: ps, with: -E }
  - { name: others-environment, decision: confirm, would: read credentials, programs: ps, first: "^[a-z]*e[a-z]*$", examples: [ps axeww] }

  # Unasked.
  - name: read-only
    decision: allow
    programs: >-
      ls dir vdir cat tac head tail wc cut tr paste join comm column fold fmt nl rev expand unexpand od hexdump strings
      grep egrep fgrep zgrep zcat bzcat xzcat diff cmp stat du df pwd cd basename dirname realpath readlink which whereis
      type echo true false : seq expr factor numfmt sleep cal uptime uname whoami id groups who w users nproc free
      vmstat iostat ps pgrep pidof pstree lsblk lscpu lsusb lspci lsmod findmnt getconf locale tty printenv jq
      md5 md5sum sha1sum sha256sum sha512sum shasum cksum b2sum zipinfo sw_vers vm_stat system_profiler ioreg mdfind mdls
      lsb_release dpkg-query
    examples: [ls -la ~/Downloads, "ps ax | grep -c ssh 2>/dev/null", 'wc -l $(ls)', 'for f in *.md; do head -1 "$f"; done']
    counterexamples:
      [ls > list.txt, 'echo $(rm a)', 'cat <(rm a)', ./ls, PATH=. ls, cat ~/.ssh/id_rsa, cat .en?, echo $OPENAI_API_KEY, 'ls "']
  - name: wrapper
    decision: allow
    programs: env xargs nice timeout stdbuf caffeinate command builtin time
    examples: [ls | xargs -n 1 wc -l, timeout 5 env LANG=C ls]
    counterexamples: [ls | xargs rm, ls | xargs sort, ls | xargs env, env -S 'rm a', nice rm a]
  - name: inner-shell
    decision: allow
    programs: bash sh
    with: -c
    examples: [bash -c 'ls | wc -l']
    counterexamples: [bash script.sh, ls | sh, bash -c 'rm a', "ls | xargs -I % sh -c 'echo %'"]
  - name: version
    decision: allow
    programs: >-
      git node npm pnpm yarn python python3 pip pip3 uv cargo rustc rustup go java ruby perl gcc clang make cmake brew
      docker docker-compose podman kubectl helm gh curl wget tar gzip gunzip unzip 7z 7zz bash zsh terraform sayso
    with: --help --version
    only: ""
    operands: 0
  - name: short-version
    decision: allow
    programs: npm pnpm yarn node pip pip3 uv brew docker podman curl wget unzip cargo
    with: -h -v -V
    only: ""
    operands: 0
  - { name: print, decision: allow, programs: "printf test [", without: -v -R }
  - name: find
    decision: allow
    programs: find
    without: -delete -ok -okdir -fprint -fprint0 -fprintf -fls
    examples: ["find . -name '*.rs' -exec wc -l {} +"]
    counterexamples: ['find . -exec rm {} \;', 'find . -exec ls {} \; -delete', 'find . {-delete,}', 'find . $x']
  - { name: fd, decision: allow, programs: fd fdfind, without: -x -X --exec --exec-batch, counterexamples: [fd -Hx rm] }
  - { name: ripgrep, decision: allow, programs: rg, without: --pre --hostname-bin --hidden -. -u --unrestricted }
  - name: sort
    decision: allow
    programs: sort
    without: -o --output --compress-program -T --temporary-directory
    counterexamples: [sort -ro a a, sort --out=a a]
  - { name: one-file, decision: allow, programs: uniq xxd, operands: 1, counterexamples: [uniq in out] }
  - { name: no-output-file, decision: allow, programs: tree base64 iconv, without: -o --output -R }
  - { name: file-type, decision: allow, programs: file, without: -C --compile }
  - name: sed
    decision: allow
    programs: sed
    only: -n -E -r -e -s -u -z --quiet --silent --regexp-extended --expression --null-data --posix
    script_options: -e --expression
    # Addresses, with commands that only print or substitute: not w, r or e.
    script: >-
      (?x) ^( [\s;{}!,$~+0-9pPdDqQnNgGhHxl=] | /(\\.|\[[^\]/]*\]|[^/\\\[\n])*/
      | [sy]/(\\.|\[[^\]/]*\]|[^/\\\[\n])*/(\\.|[^/\\\n])*/[giI]*
      | s\|(\\.|\[[^\]|]*\]|[^|\\\[\n])*\|(\\.|[^|\\\n])*\|[giI]*
      | s\#(\\.|\[[^\]\#]*\]|[^\#\\\[\n])*\#(\\.|[^\#\\\n])*\#[giI]* )*$
    examples: ["sed -n '1,5p;/end/q' a", sed -e 's/a/b/g' -e 's|c|d|' a]
    counterexamples: [sed -i s/a/b/ a, sed 's/a/b/w out' a, sed -e p -e '1e rm a' a]
  - name: awk
    decision: allow
    programs: awk gawk mawk
    only: -F -v
    never: (?s)system|getline|ENVIRON|ARGV|@|print.*[>|]
    examples: ["awk -F: '$3 > 999 { print $1 }' /etc/passwd"]
    counterexamples: ["awk '{ print > \"out\" }' a"]
  - { name: date, decision: allow, programs: date, without: -s --set, each_operand: ^\+, counterexamples: [date 0101] }
  - { name: bare, decision: allow, programs: hostname mount arch, only: -f -s -I -l, operands: 0, counterexamples: [arch -arm64 rm a] }
  - { name: connections, decision: allow, programs: netstat, without: -z -Z }
  - { name: open-files, decision: allow, programs: lsof, without: -D }
  - { name: manual-index, decision: allow, programs: apropos whatis, without: -P -C --config-file }
  - { name: top, decision: allow, programs: top, with: -n -l }
  - { name: sockets, decision: allow, programs: ss, without: -K --kill -D --diag }

  - name: git-read
    decision: allow
    programs: git
    subcommands:
      [status, log, show, diff, blame, annotate, shortlog, describe, grep, ls-files, ls-tree, rev-parse, rev-list, cat-file,
       name-rev, merge-base, cherry, show-ref, show-branch, for-each-ref, count-objects, diff-tree, diff-files, diff-index,
       range-diff, whatchanged, check-ignore, check-attr, check-mailmap, check-ref-format, verify-commit, verify-tag, var,
       version, stash list, stash show, worktree list, notes list, notes show, reflog show, remote get-url,
       submodule status, sparse-checkout list, bisect log, rerere status, rerere diff, bundle verify, fsck, config get, config list]
    without: --output --ext-diff --lost-found -O --open-files-in-pager
    examples: [git -C repo log --oneline -5]
    counterexamples: [git -c core.pager=rm log, git diff --output=a, git stash]
  - name: git-bare-listing
    decision: allow
    programs: git
    subcommands: [branch, tag, remote, reflog, notes]
    only: -a -r -v -n --all --remotes --verbose --show-current --sort --format --color --no-color
    operands: 0
    counterexamples: [git branch new, git tag v1, git remote remove origin]
  - name: git-filtered-listing
    decision: allow
    programs: git
    subcommands: [branch, tag]
    with: -l --list --contains --no-contains --merged --no-merged --points-at
    only: -a -r -v -n --all --remotes --verbose --sort --format
    counterexamples: [git branch --merged -d old, git branch --format -l new]
  - { name: git-try-patch, decision: allow, programs: git, subcommands: [apply], with: --check --stat --numstat, only: -v -R }
  - name: git-config
    decision: allow
    programs: git
    subcommands: [config]
    with: --get --get-all --get-regexp --get-urlmatch --list -l
    only: --global --local --system --show-origin --show-scope --name-only
    counterexamples: [git config user.name --get]

  - name: tar-list
    decision: allow
    programs: tar
    with: -t --list
    only: -f -v -z -j -J --file --verbose --gzip --bzip2 --xz --zstd --wildcards --exclude
    examples: [tar tzf a.tgz]
    counterexamples: [tar xf a.tar, tar -tf a.tar --to-command=sh, tar tfI a.tar sh]
  - { name: unzip-list, decision: allow, programs: unzip, with: -l -v -t -z -Z -p, only: -q -1, never: ^--|^-.*-, counterexamples: ["unzip a.zip '*' -l"] }
  - { name: 7z-list, decision: allow, programs: 7z 7za 7zr 7zz, subcommands: [l, t, h, i, b, ""] }
  - name: compress-to-screen
    decision: allow
    programs: gzip gunzip bzip2 bunzip2 xz unxz zstd
    with: -c -l -t --stdout --to-stdout --list --test
    only: -d -v -k -q -1 -9 --decompress --verbose --keep

  - name: kernel-log
    decision: allow
    programs: dmesg
    without: -c -C -D -E -n --clear --read-clear --console-off --console-on --console-level
  - name: journal
    decision: allow
    programs: journalctl
    without: >-
      --vacuum-size --vacuum-time --vacuum-files --rotate --flush --sync --relinquish-var --smart-relinquish-var
      --setup-keys --update-catalog --cursor-file
  - { name: sysctl, decision: allow, programs: sysctl, only: -a -A -n -N -e -h -b -d --all, never: "=" }
  - { name: interfaces, decision: allow, programs: ifconfig, only: -a -s -v -l -u -d -m -L, operands: 1,
      each_operand: "[0-9]|^(lo|inet|ether|link)$", counterexamples: [ifconfig -a down] }
  - name: ip-overview
    decision: allow
    programs: ip
    subcommands: [a, addr, address, l, link, r, route, n, neigh, neighbor, neighbour, rule, maddr, maddress, mroute, tunnel,
                  tuntap, netns, netconf, addrlabel, ntable, nexthop, tcp_metrics, token, vrf, monitor, help]
    only: ""
    operands: 0
  - name: ip-show
    decision: allow
    programs: ip
    subcommands:
      [a show, a s, addr show, addr list, address show, address list, link show, link list, route show, route list, route get,
       r show, neigh show, neighbor show, neighbour show, rule show, rule list, maddr show, maddress show, mroute show,
       tunnel show, tuntap show, netns list, netns identify, netns pids, netconf show, addrlabel list, ntable show,
       nexthop show, tcp_metrics show, vrf show, neigh get, neigh list, tunnel list, tuntap list, stats show]
    counterexamples: [ip link set eth0 down, ip -batch route show]
  - { name: apt-read, decision: allow, programs: apt apt-cache, subcommands: [list, show, search, policy, depends],
      without: -o -c -p -s --option --config-file --pkg-cache --src-cache }
  - { name: dpkg-read, decision: allow, programs: dpkg, with: -l -L -s -S --list --listfiles --status --search, only: "" }

  - name: brew-read
    decision: allow
    programs: brew
    subcommands:
      [list, ls, info, abv, deps, desc, leaves, uses, outdated, options, missing, config, doctor, dr, cat, log, tap-info,
       commands, command, formulae, casks, help, search, shellenv, analytics state, services list,
       bundle check, bundle list]
    without: --github --install
  - name: brew-help
    decision: allow
    programs: brew
    subcommands: ["", install, uninstall, reinstall, upgrade, update, cleanup, link, unlink, pin, unpin, tap, untap, services, bundle]
    with: --help -h
    only: ""
    operands: 0
  - name: brew-paths
    decision: allow
    programs: brew
    with: --prefix --cellar --caskroom --cache --repository --repo --env --config
    only: ""
    each_operand: ^[a-z0-9@.-]+$
  - name: pip-read
    decision: allow
    programs: pip pip3
    subcommands: [list, show, freeze, check, inspect, debug, help, hash, cache dir, cache info, cache list]
    without: --log --log-file --python -o --outdated -u --uptodate
  - name: uv-read
    decision: allow
    programs: uv
    subcommands: [pip list, pip show, pip freeze, pip check, pip tree, python list, python find, python dir, tool list,
                  cache dir, help, self version]
    without: --outdated
  - name: npm-read
    decision: allow
    programs: npm
    subcommands: [ls, list, ll, la, explain, why, root, prefix, bin, help, query, pkg get, cache ls, completion]
  # These two take a word that they do not know for the name of a script.
  - { name: pnpm-read, decision: allow, programs: pnpm, subcommands: [ls, list, ll, la, why, root, bin, help, licenses list] }
  - { name: yarn-read, decision: allow, programs: yarn, subcommands: [list, why, bin, help, licenses list], counterexamples: [yarn root] }
  - { name: npm-setting, decision: allow, programs: npm pnpm yarn, subcommands: [config get], never: (?i)auth|token|pass }
  - name: cargo-read
    decision: allow
    programs: cargo
    subcommands: [version, help, tree, metadata, pkgid, locate-project, read-manifest, verify-project]
    without: --config -Z

  - { name: defaults-read, decision: allow, programs: defaults, subcommands: [read, read-type, domains, find, help] }
  - name: diskutil-read
    decision: allow
    programs: diskutil
    subcommands: [list, info, information, activity, listFilesystems, apfs list, apfs listSnapshots]
  - name: launchctl-read
    decision: allow
    programs: launchctl
    subcommands: [list, print, print-cache, print-disabled, blame, error, version, help, managername, managerpid, manageruid,
                  dumpstate, procinfo, hostinfo, resolveport, variant]
  - name: network-settings
    decision: allow
    programs: networksetup
    first: ^-(get|list|show|is|print|version$|help$)
    # It takes several orders in one line, each with or without its dash.
    never: (?i)^-($|[^glsipvh]|s[^h]|i[^s]|p[^r])|^(set|add|remove|create|delete|rename|duplicate|order|(dis)?connect|switch|import|export|enable|disable|detect)
    counterexamples:
      [networksetup setdnsservers Wi-Fi empty, networksetup -getinfo Wi-Fi -removenetworkservice Wi-Fi, networksetup]
  - name: time-machine-read
    decision: allow
    programs: tmutil
    subcommands: [help, version, status, destinationinfo, latestbackup, listbackups, listlocalsnapshots, machinedirectory,
                  listlocalsnapshotdates, isexcluded, compare, calculatedrift, uniquesize, verifychecksums]
  - { name: disk-image-read, decision: allow, programs: hdiutil, subcommands: [info, imageinfo, isencrypted, plugins, help] }
  - { name: plist-read, decision: allow, programs: plutil, with: -p -lint -help, only: -s }
  - { name: document-info, decision: allow, programs: textutil, with: -info -help, only: "" }
  - { name: image-info, decision: allow, programs: sips, with: -g --getProperty --verify, only: -1 --oneLine }
  - { name: attributes-read, decision: allow, programs: xattr, only: -l -p -r -s -v -x }
  - { name: power-read, decision: allow, programs: pmset, with: -g, only: "", counterexamples: [pmset sleepnow -g] }
