use super::browser::Browser;
use super::*;
use crate::support::{PrivateDesktop, VOICES, speech};

const MARKUP: &str = "<img src=x onerror=alert(1)><b>bold</b>";
const HAS_NO_MARKUP: &str = "!document.querySelector('main b, main img[src=x]')";

/// Plugs in a microphone that says `text` again and again, with this pause between.
fn repeat(browser: &mut Browser, text: &str, pause_seconds: usize) {
    let mut audio = sayso_audio::sound_file::read(&speech(text, VOICES[0])).unwrap();
    let second = vec![0.0; audio.rate as usize];
    audio.samples = [second.clone(), audio.samples, second.repeat(pause_seconds)].concat();
    sayso_audio::sound_file::write(&browser.microphone_file(), &audio).unwrap();
    browser.run("window.microphone?.stop(); told.length = sent.length = 0; $('talk').click()");
}

#[test]
fn chromium_as_the_phone_pairs_commands_an_app_is_interrupted_reconnects_and_sends_a_photo() {
    let desktop = PrivateDesktop::start();
    let (home, mut browser) = (Home::on(&desktop), Browser::start());
    configure_link(&home);
    let (link, mut served) = (invite(&home), Served::start(&home, &[]));
    browser.open(&link);
    browser.inspect("pairing");
    browser.run("$('pair').requestSubmit()");
    browser.wait_for("told[0]?.type == 'welcome'");

    repeat(&mut browser, "Harness, open the calculator.", 90);
    browser.run("$('hands-free').click()");
    assert_eq!(served.sayso.wait_for("verified")["outcome"], "done");
    assert!(desktop.front_title().to_lowercase().contains("calc"));
    let has_played_a_reply = "told.some(it => it.event == 'said') && sent.some(it => it.frames > 20) && $('status').textContent == 'Listening'";
    browser.wait_for(has_played_a_reply);

    browser.run("told.length = 0; socket.close()");
    browser.wait_for("told[0]?.type == 'welcome'");
    repeat(
        &mut browser,
        "Harness, take a picture of this and make it a ticket.",
        90,
    );
    assert_eq!(served.sayso.wait_for("verified")["outcome"], "done");
    let [(picture, note)] = &captures(&home)[..] else {
        panic!("one picture was expected")
    };
    assert!(
        picture.starts_with(b"\xff\xd8\xff") && picture.len() > 2000 && note.contains("ticket"),
        "{note}"
    );
    browser.wait_for(has_played_a_reply);
    browser.inspect("phone");

    // The status takes longer to say than the pause lasts.
    repeat(&mut browser, "Harness, what is the status?", 1);
    browser.wait_for(
        "told.slice(told.findIndex(it => it.text?.includes('in front')) >>> 0).some(it => it.type == 'flush')",
    );
    browser.run("$('to-pocket').click()");
    browser.wait_for("$('pocket').open");
    browser.inspect("pocket");
    let slide =
        ".forEach(to => { $('leave').value = to; $('leave').dispatchEvent(new Event('input')) }), $('pocket').open";
    assert_eq!(
        [10, 1].map(|first| browser.run(&format!("[{first}, 5, 8, 10]{slide}"))),
        [true, false]
    );
    home.run(&["pair", "--revoke", "1"]).expect_code(0);
    browser.wait_for("!$('setup').hidden && microphone.readyState == 'ended'");
}

fn type_command(browser: &mut Browser, served: &mut Served, text: &str) {
    browser.run(&format!(
        "$('text').value = {}; $('command').requestSubmit()",
        json!(text)
    ));
    served.sayso.wait_for("said");
}

#[test]
fn the_console_drives_real_apps_and_shows_markup_as_text() {
    let desktop = PrivateDesktop::start();
    let (home, mut browser) = (Home::on(&desktop), Browser::start());
    home.run(&["memory", "seed"]).expect_code(0);
    home.write(
        "markup.ttl",
        format!(
            "@prefix s: <urn:sayso:> . s:seen a s:Observation ; s:tool 'open_app' .
        s:marked a s:Trait ; s:name '{MARKUP}' ; s:confidence 0.5 ; s:support 1 ; s:evidencedBy s:seen ."
        ),
    );
    let mut served = Served::start(&home, &[]);
    browser.open(&served.url);
    for command in [
        "take a screenshot",
        "run the command mkdir reports",
        "no",
        "open the calculator",
    ] {
        type_command(&mut browser, &mut served, command);
    }
    assert!(captures(&home)[0].0.starts_with(b"\x89PNG"));
    browser.wait_for(
        "$('turns').firstChild.querySelector('.badge.good') && $('graph').querySelector('.passed') && !location.search",
    );
    browser.inspect("turns");
    desktop.output("xdotool", &["getactivewindow", "set_window", "--name", MARKUP]);
    type_command(&mut browser, &mut served, "read the screen");
    type_command(&mut browser, &mut served, MARKUP);
    browser.wait_for(&format!(
        "[0, 1].every(at => $('turns').children[at].textContent.includes('<b>bold')) && {HAS_NO_MARKUP}"
    ));

    browser.open(&format!("{}/query", served.origin));
    browser.wait_for("$('results').querySelector('td')");
    browser.inspect("query");
    for example in 1..5 {
        browser.run(&format!("$('examples').children[{example}].firstChild.click()"));
        browser.wait_for("$('results').querySelector('td, pre') && !$('results').hidden");
    }

    browser.open(&format!("{}/memory", served.origin));
    browser.wait_for("performance.getEntriesByName('settled').at(-1)?.detail > 100 && /[1-9].* real .* [1-9].* seeded/.test($('counts').textContent)");
    browser.inspect("memory");
    browser.run("$('panel').querySelector('button').click()");
    browser.wait_for("$('panel').querySelector('h3').textContent.startsWith('Evidence')");
    browser.inspect("evidence");
    home.run(&["memory", "import", "markup.ttl"]).expect_code(0);
    browser.run("$('words').value = 'ONERROR'; $('find').requestSubmit()");
    browser.wait_for(&format!(
        "$('panel').querySelector('li').textContent.includes('<b>bold') && {HAS_NO_MARKUP}"
    ));
}

/// Prints the viewer's times, with `--nocapture`.
#[test]
fn the_viewer_draws_a_small_store_whole_and_expands_a_large_one() {
    const FRAMES: &str = "(async (step) => {
        const gaps = [];
        for (let last = await new Promise(requestAnimationFrame); step(gaps.length); ) gaps.push(-last + (last = await new Promise(requestAnimationFrame)));
        gaps.sort((a, b) => a - b);
        return [50, 95].map((percent) => gaps[Math.floor(gaps.length * percent / 100)]?.toFixed(0)).join(' and ');
    })";
    let settled = |count: u32| format!("performance.getEntriesByName('settled').find(it => it.detail >= {count})");
    let mut browser = Browser::start();
    browser.resize(1280, 800);
    for observations in ["335", "5200"] {
        let home = Home::new();
        home.run(&["memory", "seed", "--observations", observations])
            .expect_code(0);
        let served = Served::start(&home, &[]);
        browser.open(&served.url.replace("/?", "/memory?"));
        browser.wait_for(&format!("{} && $('counts').textContent", settled(400)));
        let (first, last) = ("performance.getEntriesByName('drawn')[0]", settled(400));
        let times = format!(
            "`${{{first}.detail}} nodes: drawn at ${{{first}.startTime | 0}} ms, at rest at ${{{last}.startTime | 0}} ms`"
        );
        println!("{}", browser.run(&times));
        assert_eq!(browser.run("$('more').hidden"), observations == "335");
        if observations == "5200" {
            browser.run("$('more').click()");
            browser.wait_for(&settled(1900));
            browser.run("$('more').click()");
            browser.wait_for("$('more').hidden");
            let laying_out = browser.run(&format!("{FRAMES}(() => !{})", settled(5000)));
            let panning = browser.run(&format!("{FRAMES}((at) => ($('map').dispatchEvent(new WheelEvent('wheel', {{ deltaY: at % 40 - 20 }})), at < 120))"));
            println!(
                "5000 nodes, ms a frame (median and 95th percentile): {laying_out} while laying out, {panning} while zooming"
            );
            browser.wait_for(&settled(5000));
            browser.run("$('fit').click()");
            browser.inspect("large");
        }
    }
}
