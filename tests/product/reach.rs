//! Numbers, the grid, scrolling, windows and the strip, on real apps.

#[cfg(target_os = "linux")]
mod real_apps;

use crate::support::Home;

#[test]
fn with_no_display_marks_say_why() {
    let ran = Home::new().typed(&["show numbers", "show grid"]).expect_code(1);
    let errors = ran.texts("error");
    assert!(
        errors.len() == 2
            && errors
                .iter()
                .all(|it| it.contains("display") || it.contains("permission")),
        "{ran:?}"
    );
}
