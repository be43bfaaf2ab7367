//! One listener to a desktop.

use std::time::Duration;

use crate::support::{Home, PrivateDesktop, checkout};

const RUN: [&str; 4] = ["run", "--json", "--output", "none"];
const SERVICE: [&str; 5] = ["run", "--json", "--output", "none", "--wait-for-microphone"];

#[test]
fn a_second_run_on_a_desktop_refuses_and_names_the_first() {
    let desktop = PrivateDesktop::start();
    let (home, other_home) = (Home::on(&desktop), Home::on(&desktop));
    let mut first = home.start(&[&RUN[..], &["hybrid"]].concat());
    first.wait_for("ready");
    let refusal = |options: &[&str]| {
        // Should it listen after all, it must not do so for ever.
        let program = other_home.command(&[]).get_program().to_str().unwrap().to_owned();
        let limited = Home::on(&desktop).with_binary("/usr/bin/timeout".as_ref());
        limited
            .run(&[&["20", program.as_str()], options].concat())
            .expect_code(1)
            .stderr
    };
    let stderr = refusal(&RUN);
    assert!(
        stderr.contains(&format!(
            "started by hand, process {}, pipeline hybrid",
            first.child.id()
        )),
        "{stderr}"
    );

    home.typed(&["what time is it"]).expect_code(0);
    assert_eq!(
        home.run(&[&RUN[..], &["--input", "gone.wav"]].concat())
            .events("ready")
            .len(),
        1
    );
    let program = home.command(&[]).get_program().to_str().unwrap().to_owned();
    let elsewhere = Home::new().with_binary(&checkout().join("scripts/headless-desktop"));
    let mut on_another_desktop = elsewhere.start(&[&[program.as_str()], &RUN[..]].concat());
    on_another_desktop.wait_for("ready");
    on_another_desktop.stop();

    let mut service = other_home.start(&SERVICE);
    assert_eq!(service.next_within(Duration::from_secs(2)), None);
    first.child.kill().unwrap();
    service.wait_for("ready");
    let stderr = refusal(&SERVICE);
    assert!(
        stderr.contains(&format!("the service, process {}, pipeline local", service.child.id())),
        "{stderr}"
    );
}
