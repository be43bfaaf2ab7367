//! `sayso service`, against stand-ins for `systemctl` and `launchctl` in a scratch home.

use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use crate::support::{Finished, Home};

const FILE: &str = if cfg!(target_os = "macos") {
    "Library/LaunchAgents/app.sayso.Sayso.plist"
} else {
    ".config/systemd/user/sayso.service"
};

/// Keeps one fact, whether the job runs, and fails outright if there is a file called `broken`.
const MANAGER: &str = r#"#!/bin/sh
cd "$HOME"
if [ -e broken ]; then echo "no session here" >&2; exit 1; fi
case " $* " in
  *" restart "* | *" bootstrap "*) : >running ;;
  *" --now "* | *" bootout "*) /bin/rm -f running ;;
  *" is-active "*) [ -e running ] && echo active ;;
  *" print "*) [ -e running ] && echo "state = running" ;;
esac
"#;

/// The stand-ins are all that is on its PATH, so the machine's own services cannot be reached.
fn home() -> Home {
    let home = Home::new();
    for name in ["bin/systemctl", "bin/launchctl"] {
        std::fs::set_permissions(home.write(name, MANAGER), PermissionsExt::from_mode(0o755)).unwrap();
    }
    let path = home.path().display().to_string();
    home.with_env("HOME", &path)
        .with_env("XDG_CONFIG_HOME", format!("{path}/.config"))
        .with_env("PATH", path + "/bin")
}

fn service(home: &Home, action: &str) -> Finished {
    home.run(&["service", action])
}

fn file(home: &Home) -> PathBuf {
    home.path().join(FILE)
}

#[test]
fn it_installs_reports_and_uninstalls() {
    let home = home().with_env("OPENAI_API_KEY", "sk-not-for-disk");
    assert!(service(&home, "status").expect_code(1).stdout.contains("not installed"));
    for _ in 0..2 {
        let installed = service(&home, "install").expect_code(0);
        assert!(
            installed.stdout.contains("does not see this shell's OPENAI_API_KEY"),
            "{installed:?}"
        );
    }
    assert!(
        !std::fs::read_to_string(file(&home))
            .unwrap()
            .contains("sk-not-for-disk")
    );
    assert!(service(&home, "status").expect_code(0).stdout.contains("is running"));

    std::fs::remove_file(home.path().join("running")).unwrap();
    assert!(
        service(&home, "status")
            .expect_code(1)
            .stdout
            .contains("installed but not running")
    );

    service(&home, "install").expect_code(0);
    service(&home, "uninstall").expect_code(0);
    assert!(!file(&home).exists() && !home.path().join("running").exists());
    assert!(!home.path().join(".config/autostart/sayso.desktop").exists());
    assert!(
        service(&home, "uninstall")
            .expect_code(0)
            .stdout
            .contains("not installed")
    );
}

#[test]
fn a_failed_install_says_why_and_leaves_nothing() {
    let home = home();
    home.write("broken", "");
    assert!(
        service(&home, "install")
            .expect_code(1)
            .stderr
            .contains("no session here")
    );
    assert!(!file(&home).exists());

    home.write("config.yaml", "pipeline: locl\n");
    assert!(service(&home, "install").expect_code(2).stderr.contains("locl"));
    assert!(!file(&home).exists());
}

#[test]
fn a_line_break_in_a_path_cannot_add_a_line_to_the_service() {
    let home = home().with_env("SAYSO_MODELS", "/tmp/a\nExecStartPre=/bin/false");
    assert!(
        service(&home, "install")
            .expect_code(1)
            .stderr
            .contains("control characters")
    );
    assert!(!file(&home).exists());
}

#[cfg(target_os = "linux")]
#[test]
fn systemd_reads_odd_paths_as_they_were_meant() {
    use std::process::Command;

    let odd = r#"my "apps" 100%h $HOME \n 'é' <&>"#;
    // Beside the binary, since a link cannot cross file systems.
    let beside = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let program = beside.path().join(odd).join("sayso");
    std::fs::create_dir(program.parent().unwrap()).unwrap();
    std::fs::hard_link(env!("CARGO_BIN_EXE_sayso"), &program).unwrap();
    let home = home().with_env("SAYSO_MODELS", format!("/tmp/{odd}"));
    let usual = home.command(&[]);
    let environment = usual.get_envs().filter_map(|(name, value)| Some((name, value?)));
    let mut install = Command::new(&program);
    Finished::of(
        install
            .args(["service", "install"])
            .env_clear()
            .envs(environment)
            .current_dir(home.path()),
    )
    .expect_code(0);

    let unit = std::fs::read_to_string(file(&home)).unwrap();
    assert!(
        unit.contains(r#"/my \"apps\" 100%%h $$HOME \\n 'é' <&>/sayso""#),
        "{unit}"
    );
    let mut verify = Command::new("systemd-analyze");
    verify.args(["--user", "--man=no", "verify"]).arg(file(&home));
    verify
        .env_clear()
        .env("HOME", home.path())
        .env("XDG_RUNTIME_DIR", home.path());
    if verify.output().is_err() {
        return eprintln!("systemd-analyze is not installed, so the unit was not verified");
    }
    assert_eq!(Finished::of(&mut verify).expect_code(0).stderr, "");
    let parsed = Finished::of(verify.env("SYSTEMD_LOG_LEVEL", "debug")).stdout;
    assert!(
        parsed.contains(&format!("Environment: SAYSO_MODELS=/tmp/{odd}\n")),
        "{parsed}"
    );
}
