//! What was judged is what is hit: in every toolkit, at every scale, and whatever lies around or over it.

mod scales;
mod targets;
mod troubles;

use serde_json::Value;

use crate::support::{Home, PrivateDesktop, Running, checkout, wait_until};

const PYTHON: &str = "/usr/bin/python3";

fn fixture(name: &str) -> String {
    checkout()
        .join("tests/product/hitting")
        .join(name)
        .to_str()
        .unwrap()
        .to_owned()
}

/// One Sayso that takes typed turns.
struct Session {
    sayso: Running,
    _home: Home,
}

impl Session {
    fn start(desktop: &PrivateDesktop) -> Self {
        let home = Home::on(desktop);
        Self {
            sayso: home.start(&["do", "--json", "--output", "none", "-"]),
            _home: home,
        }
    }

    /// The event that ends the turn. If the gate asks, the answer is yes.
    fn say(&mut self, line: &str) -> Value {
        let earlier = self.sayso.seen.iter().filter_map(|event| event["turn"].as_u64()).max();
        self.sayso.type_line(line);
        loop {
            let ending = self.sayso.wait_for_any(&["verified", "error", "unclear", "asked"]);
            if ending["event"] == "asked" {
                self.sayso.type_line("yes");
            } else if ending["turn"].as_u64() > earlier {
                return ending;
            }
        }
    }

    #[track_caller]
    fn act(&mut self, line: &str) {
        let ending = self.say(line);
        assert!(
            ending["event"] == "verified" && ending["outcome"] != "failed",
            "{line}: {ending}"
        );
    }

    fn await_control(&mut self, name: &str) {
        wait_until(name, || {
            let ending = self.say(&format!("hover over {name}"));
            (ending["event"] == "verified" && ending["outcome"] != "failed").then_some(())
        });
    }

    /// The number of each of `names`, found by ear.
    fn numbers_of(&mut self, names: &[&str]) -> Vec<String> {
        let (mut heard, mut request) = (String::new(), "read numbers".to_owned());
        loop {
            self.act(&request);
            heard += &format!(" {}", self.sayso.wait_for("said")["text"].as_str().unwrap());
            let number = |name: &&str| {
                Some(
                    heard
                        .split_once(&format!(": {name} "))?
                        .0
                        .rsplit(' ')
                        .next()?
                        .to_owned(),
                )
            };
            if let Some(numbers) = names.iter().map(number).collect() {
                self.act("hide numbers");
                return numbers;
            }
            let more = heard
                .rsplit(". ")
                .next()
                .and_then(|last| last.strip_prefix("For more, say "));
            request = more
                .unwrap_or_else(|| panic!("not all of {names:?} are in {heard}"))
                .to_owned();
        }
    }
}

/// What a sample page says that its controls got.
fn page_reports(page: &crate::support::Page) -> Vec<String> {
    page.requests()
        .iter()
        .filter_map(|path| Some(path.strip_prefix("/got/")?.replace('/', " ")))
        .collect()
}
