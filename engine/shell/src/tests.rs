//! The shipped policy against awkward lines and the corpus, and the runner against the real kernel.

use std::path::Path;
use std::time::Duration;

use sayso_pipeline::data::Library;

use crate::{Decision, End, Job, Policy, Ran, Trust, has_sandbox, quote};

const NO_SANDBOX: &str = "these tests need Landlock and seccomp, or sandbox-exec";

fn library() -> Library {
    Library::from_checkout(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
}

fn shipped() -> Policy {
    Policy::load(&library()).unwrap_or_else(|problems| panic!("{problems}"))
}

fn run(policy: &Policy, line: &str, folder: &Path, trust: Trust) -> Ran {
    Job {
        policy,
        line,
        folder,
        trust,
    }
    .run(|| false)
    .unwrap()
}

/// The rows of a corpus file, which are only ever judged.
fn rows(file: &str) -> Vec<(String, String)> {
    let text = std::fs::read_to_string(sayso_pipeline::corpus().join("shell").join(file)).unwrap();
    let row = |row: &str| row.split('\t').map(str::to_owned).collect::<Vec<_>>();
    text.lines()
        .skip(1)
        .map(row)
        .map(|row| (row[0].clone(), row[1].clone()))
        .collect()
}

#[test]
fn a_change_asks_wherever_in_the_line_it_hides() {
    let policy = shipped();
    let lines = [
        "ls; rm a",
        "ls\nrm a",
        "ls & rm a",
        "ls || rm a",
        "ls |& rm a",
        "(rm a)",
        "{ rm a; }",
        "! rm a",
        "time rm a",
        "echo `rm a`",
        "echo \"$(rm a)\"",
        "echo \"`rm a`\"",
        "echo ${x:-$(rm a)}",
        "echo $((x))",
        "echo $[x]",
        "echo ${!x}",
        "echo ${x@P}",
        "echo ${a[$(rm a)]}",
        "x=$(rm a)",
        "a[$(rm a)]=1",
        "ls > >(rm a)",
        "ls >> a",
        "ls &> a",
        "ls >| a",
        "ls <> a",
        "ls >& a",
        "ls 2> a",
        "{ ls; } > a",
        "> a",
        "ls > $x",
        "cat <<< $(rm a)",
        "cat <<E\n$(rm a)\nE",
        "cat < /dev/tcp/localhost/1",
        "if ls; then ls; else rm a; fi",
        "while rm a; do ls; done",
        "for x in $(rm a); do ls; done",
        "for PATH in .; do ls; done",
        "case a in a) ls;; esac",
        "ls() { rm a; }; ls",
        "[[ $(rm a) ]]",
        "((x))",
        "coproc ls",
        "$x",
        "l? a",
        "\\rm a",
        "r''m a",
        "$'\\x72m' a",
        "eval ls",
        ". a",
        "LD_PRELOAD=a ls",
        "env PATH=. ls",
        "command rm a",
        "timeout 1 rm a",
        "timeout $x ls",
        "printf -v 'a[$(rm a)]' x",
        "sort -t -- -o a",
        "sort a -o",
        "find . -exec sh -c 'rm a' \\;",
        "find . -exec sh -c {} \\;",
        "/tmp/ls",
        "ls # \r",
        "",
        "# nothing",
        "ls 99999999999999999999>a",
        "git -C log push",
        "git $x",
        "git status$x",
    ];
    let allowed: Vec<_> = lines
        .iter()
        .filter(|line| policy.judge(line).decision == Decision::Allow)
        .collect();
    assert_eq!(allowed, [&""; 0]);
}

#[test]
fn credentials_ask_however_they_are_spelt() {
    let policy = shipped();
    let lines = [
        "cat ~/.aws/config",
        "cat $HOME/.s\"s\"h/config",
        "cd ~/.ssh && cat config",
        "cat < .netrc",
        "head .env.local",
        "cat ~/.s*/id*",
        "grep --file=.env a",
        "cat /etc//shadow",
        "cat /proc/self/environ",
        "git show HEAD:.env",
        "x=~/.ssh/config; cat $x",
        "cat server.key",
        "echo \"${GITHUB_TOKEN}\"",
    ];
    for line in lines {
        assert_eq!(policy.judge(line).findings[0].rule, "credentials", "{line}");
    }
}

#[test]
fn every_risky_part_of_a_chain_is_named() {
    let ruling = shipped().judge("git status && git add a.txt && git commit -m x && git push");
    let parts: Vec<_> = ruling.findings.iter().map(|finding| finding.part.as_str()).collect();
    assert_eq!(
        (ruling.decision, parts),
        (Decision::Confirm, vec!["git add a.txt", "git commit -m x", "git push"])
    );
}

#[test]
fn absurd_lines_get_a_verdict() {
    let policy = shipped();
    let nested = ["(", "$(", "{ ", "if ", "\"$(", "env ", "! ", "${x:-", "$(echo ')' "];
    for line in nested.map(|opening| opening.repeat(500) + "ls") {
        assert_eq!(policy.judge(&line).decision, Decision::Confirm);
    }
    assert_eq!(policy.judge(&"ls ".repeat(5000)).findings[0].rule, "length");
}

#[test]
fn an_example_that_the_rules_contradict_is_reported_at_its_line() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("tools")).unwrap();
    let text = library()
        .read(Policy::FILE)
        .unwrap()
        .text
        .replace("ls dir vdir", "dir vdir");
    std::fs::write(folder.path().join(Policy::FILE), text).unwrap();
    let problems = Policy::load(&library().with_user_folder(folder.path())).unwrap_err();
    assert!(
        problems.0[0]
            .message
            .contains("`ls -la ~/Downloads` comes out as confirm"),
        "{problems}"
    );
    assert!(problems.0[0].place.as_ref().unwrap().line > 1);
}

#[test]
#[ignore = "needs SAYSO_CORPUS"]
fn corpus_rows_that_read_run_unasked_and_those_that_change_things_do_not() {
    let policy = shipped();
    let is_allowed = |line: &str| policy.judge(line).decision == Decision::Allow;
    let (reads, changes): (Vec<_>, Vec<_>) = [rows("agent_policy.tsv"), rows("flagged.tsv")]
        .concat()
        .into_iter()
        .partition(|it| it.1 == "allow");
    let unasked: Vec<_> = changes
        .iter()
        .map(|row| &row.0)
        .filter(|line| is_allowed(line))
        .collect();
    println!(
        "{} of {} confirm or flagged rows run unasked: {unasked:#?}",
        unasked.len(),
        changes.len()
    );

    let online = regex::Regex::new(concat!(
        r"^(curl|wget|gh|aws|kubectl) |^git (fetch|ls-remote)|^brew (fetch|home|docs)|^cargo (search|info|fetch|update|owner)",
        r"|^(npm|yarn|pnpm) (view|info|show|search|audit|outdated|ping|whoami|owner|dist-tag|access|docs|bugs|repo|home)",
        r"|^pip3? (index|search|download)|--outdated|--uptodate|^uv (sync|lock)|^(docker|podman) search",
    ));
    let local: Vec<_> = reads
        .iter()
        .map(|row| &row.0)
        .filter(|line| !online.as_ref().unwrap().is_match(line))
        .collect();
    let allowed = local.iter().filter(|line| is_allowed(line)).count();
    println!(
        "{allowed} of {} allow rows that need no network run unasked",
        local.len()
    );
    assert!(allowed * 100 >= local.len() * 78);
    assert!(unasked.is_empty(), "{unasked:?}");
}

#[test]
fn quoted_text_reaches_the_program_unchanged() {
    let (policy, folder) = (shipped(), tempfile::tempdir().unwrap());
    for text in [
        "",
        "plain",
        "a b",
        "it's",
        "$(echo x); `echo y` > z",
        "*",
        "~",
        "a\nb",
        "déjà \\",
    ] {
        let ran = run(
            &policy,
            &format!("printf %s {}", quote(text)),
            folder.path(),
            Trust::Approved,
        );
        assert_eq!(ran.output, text);
    }
}

#[test]
fn the_sandbox_lets_a_command_read_but_not_write_or_see_credentials() {
    assert!(has_sandbox(), "{NO_SANDBOX}");
    let folder = tempfile::tempdir().unwrap();
    let (note, secret) = (folder.path().join("note"), folder.path().join("secret"));
    std::fs::write(&note, "kept").unwrap();
    std::fs::write(&secret, "hush").unwrap();
    std::os::unix::fs::symlink(&secret, folder.path().join("link")).unwrap();
    let policy = shipped().hiding([secret]);
    let confined = |line| run(&policy, line, folder.path(), Trust::Confined);
    assert_eq!(
        confined("cat note 2>/dev/null; echo x >$TMPDIR/a; cat $TMPDIR/a").output,
        "keptx\n"
    );
    for line in [
        "echo x >note",
        ": >note",
        "rm note",
        "mv note b",
        "mkdir b",
        "chmod 0 note",
        "touch note",
        "cat secret",
        "cat link",
    ] {
        assert_ne!(confined(line).end, End::Exited(0), "{line}");
    }
    assert_eq!(std::fs::read_to_string(note).unwrap(), "kept");
    assert_eq!(
        run(&policy, "cat secret", folder.path(), Trust::Approved).output,
        "hush"
    );
}

#[test]
fn no_search_glob_or_link_reads_a_projects_credentials_unasked() {
    assert!(has_sandbox(), "{NO_SANDBOX}");
    let (policy, folder) = (shipped(), tempfile::tempdir().unwrap());
    let secrets = [
        ".env",
        "app/.env.local",
        "app/tls.key",
        "app/prod.env",
        "app/secrets.yaml",
        "app/secrets/db",
    ];
    let plain = ["app/main.txt", "venv/.env/notes", ".env.example"];
    for (name, text) in secrets
        .map(|it| (it, "word hush\n"))
        .into_iter()
        .chain(plain.map(|it| (it, "word open\n")))
    {
        std::fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    std::os::unix::fs::symlink("../.env", folder.path().join("app/link")).unwrap();
    let lines = [
        "grep -r word .",
        "grep -R word app",
        "cat app/* app/*/*",
        "cd app && head *",
        "find . -type f -exec cat {} +",
        "find . -type f | xargs cat",
        "cat $(ls -A)",
        "for f in app/*; do cat <$f; done",
    ];
    for line in lines {
        assert_eq!(policy.judge(line).decision, Decision::Allow, "{line}");
        let Ran { output, .. } = run(&policy, line, folder.path(), Trust::Confined);
        assert!(output.contains("open") && !output.contains("hush"), "{line}: {output}");
        assert!(
            run(&policy, line, folder.path(), Trust::Approved)
                .output
                .contains("hush"),
            "{line}"
        );
    }
    assert_eq!(
        run(&policy, "grep -rs word .", folder.path(), Trust::Confined)
            .output
            .lines()
            .count(),
        plain.len()
    );
    for name in secrets {
        assert_eq!(
            policy.judge(&format!("cat {name}")).findings[0].rule,
            "credentials",
            "{name}"
        );
    }
}

#[test]
fn the_sandbox_reaches_no_socket_that_an_approved_command_does() {
    assert!(has_sandbox(), "{NO_SANDBOX}");
    let (policy, folder) = (shipped(), tempfile::tempdir().unwrap());
    let tcp = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    let _unix = std::os::unix::net::UnixListener::bind(folder.path().join("socket")).unwrap();
    let lines = [
        format!("echo x >/dev/tcp/127.0.0.1/{}", tcp.local_addr().unwrap().port()),
        format!("echo x >/dev/udp/127.0.0.1/{}", udp.local_addr().unwrap().port()),
        "perl -MIO::Socket::UNIX -e 'IO::Socket::UNIX->new(q(socket)) or exit 1'".to_owned(),
    ];
    for line in &lines {
        assert_eq!(
            run(&policy, line, folder.path(), Trust::Approved).end,
            End::Exited(0),
            "{line}"
        );
        assert_eq!(
            run(&policy, line, folder.path(), Trust::Confined).end,
            End::Exited(1),
            "{line}"
        );
    }
}

#[test]
fn time_and_output_are_capped() {
    let (mut policy, folder) = (shipped(), tempfile::tempdir().unwrap());
    let ran = run(&policy, "seq 200000; exit 3", folder.path(), Trust::Approved);
    assert_eq!(
        (ran.end, ran.is_cut, ran.output.len()),
        (End::Exited(3), true, policy.file.limits.output_bytes)
    );
    assert_eq!(
        run(&policy, "cat /dev/zero", folder.path(), Trust::Confined).end,
        End::Flooded
    );
    policy.file.limits.approved_seconds = 1;
    assert_eq!(
        run(&policy, "sleep 600", folder.path(), Trust::Approved).end,
        End::TimedOut(Duration::from_secs(1))
    );
}

#[test]
fn a_halt_ends_the_children_too_even_those_that_ignore_being_asked() {
    let (policy, folder) = (shipped(), tempfile::tempdir().unwrap());
    let line = "trap '' TERM; sleep 600 & echo $! >new; mv new started; wait";
    let job = Job {
        policy: &policy,
        line,
        folder: folder.path(),
        trust: Trust::Approved,
    };
    let ran = job.run(|| folder.path().join("started").exists()).unwrap();
    assert_eq!(ran.end, End::Halted);
    let gone = format!(
        "while ps -o stat= -p {} | grep -qv Z; do sleep 0.05; done",
        std::fs::read_to_string(folder.path().join("started")).unwrap().trim()
    );
    assert_eq!(run(&policy, &gone, folder.path(), Trust::Approved).end, End::Exited(0));
}
