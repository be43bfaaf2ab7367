//! Pressing buttons by name and by place.

use anyhow::{Context, ensure};
use sayso_desktop::{Button, Control, Pointer, Spot};

use super::platform::Calculator;
use super::suite::{Consent, Suite, is_called};

pub fn check(suite: &Suite, calculator: &Calculator) -> Option<()> {
    show!("\nCalculator");
    let (desktop, window) = (suite.desktop, suite.launch(&calculator.apps)?);
    let key = |names: &[String]| {
        suite.find(&window, &names.join(" or "), |it| {
            it.pressable && it.showing && is_called(it, names)
        })
    };
    let shows = |number: &str| {
        let is_number = |words: &String| words.trim_matches(|it: char| !it.is_alphanumeric()) == number;
        suite.find(&window, &format!("showing {number}"), |it: &Control| {
            !it.pressable && it.value.iter().chain([&it.name]).any(is_number)
        })
    };
    suite.check("control: a key keeps its id and its name", || {
        let names = calculator.keys.last().context("the sum has no keys")?;
        let (first, second) = (key(names)?, key(names)?);
        ensure!(
            first.id == second.id && desktop.control(first.id)?.name == first.name,
            "{first:?} became {second:?}"
        );
        Ok(())
    });
    suite.check("press: each key acts once, so the sum is right", || {
        calculator
            .keys
            .iter()
            .try_for_each(|names| anyhow::Ok(desktop.press(&key(names)?, &Consent)?))?;
        shows(&calculator.result)
    });
    suite.check("point: a key is where it is said to be", || {
        let nine = key(&["9".into(), "nine".into()])?;
        let at = nine.bounds.context("it has no place")?.centre();
        ensure!(
            desktop
                .front_window()?
                .is_some_and(|front| front.id == window.id && front.bounds.contains(at)),
            "{at:?} is outside it"
        );
        desktop.point(
            Pointer::Click {
                at: Spot::on(&nine, at),
                button: Button::Left,
                count: 1,
            },
            &Consent,
        )?;
        shows("9")
    });
    suite.close(&window, &[]);
    Some(())
}
