use std::net::TcpStream;
use std::time::{Duration, Instant};

use futures::{SinkExt, StreamExt};
use sayso_console::phone::protocol::{Down, Up};
use sayso_console::phone::simulated::{Credentials, SimulatedPhone};
use sayso_pipeline::frames::Audio;
use tokio_tungstenite::tungstenite::Message;

use super::*;
use crate::support::phone::{authority, pair};
use crate::support::{PATIENCE, VOICES, speech, wait_until};

fn clip(text: &str) -> Audio {
    sayso_audio::sound_file::read(&speech(text, VOICES[0])).unwrap()
}

async fn until(phone: &mut SimulatedPhone, name: &str) -> Value {
    let (started, mut seen) = (Instant::now(), Vec::new());
    while started.elapsed() < PATIENCE {
        match phone.step().await.unwrap() {
            Some(Down::Event { event }) if event["event"] == name => return event,
            other => seen.extend(other),
        }
    }
    panic!("no `{name}` event came after {seen:?}");
}

/// Until the reply has been played, and Sayso knows it.
async fn hear_out(phone: &mut SimulatedPhone) {
    let mut quiet_since = Instant::now();
    while quiet_since.elapsed() < Duration::from_secs(1) {
        phone.step().await.unwrap();
        if phone.is_busy() {
            quiet_since = Instant::now();
        }
    }
    phone.round_trip().await.unwrap();
}

/// The code with which Sayso closes a socket that sends these.
async fn closed_with(credentials: &Credentials, messages: impl IntoIterator<Item = Message>) -> u16 {
    let (mut sink, mut stream) = credentials.open_socket().await.unwrap().split();
    let mut messages = futures::stream::iter(messages).map(Ok);
    let closing = async {
        loop {
            if let Message::Close(frame) = stream.next().await.unwrap().unwrap() {
                return frame.unwrap().code.into();
            }
        }
    };
    tokio::join!(sink.send_all(&mut messages), closing).1
}

#[tokio::test]
async fn strangers_and_misbehaving_devices_are_refused_while_a_paired_one_carries_on() {
    let (home, question) = (Home::new(), clip("What time is it?"));
    let address = configure_link(&home);
    let _served = Served::start(&home, &[]);
    assert!(TcpStream::connect(address).is_err(), "nothing listens before pairing");

    let link = invite(&home);
    let owner = Credentials::pair(&link, authority(&home)).await.unwrap();
    let mut phone = SimulatedPhone::connect(&owner, false).await.unwrap();
    let (finished, mut wait) = tokio::sync::oneshot::channel();
    let carrying_on = tokio::spawn(async move {
        while wait.try_recv().is_err() {
            phone.step().await.unwrap();
        }
        phone
    });
    let reused = Credentials::pair(&link, authority(&home)).await.err().unwrap();
    assert!(reused.to_string().contains("used"), "{reused}");
    let stranger = Credentials {
        token: String::new(),
        ..owner.clone()
    };
    assert!(
        stranger
            .open_socket()
            .await
            .err()
            .unwrap()
            .to_string()
            .contains("not paired")
    );
    assert_eq!(status(stranger.request(Method::POST, "/photo/1").unwrap()).await, 401);
    assert_eq!(
        status(
            owner
                .request(Method::GET, "/link")
                .unwrap()
                .header("Origin", "https://site.example")
        )
        .await,
        403
    );
    assert_eq!(status(owner.request(Method::GET, "/api/turns").unwrap()).await, 404);
    assert_eq!(
        status(
            owner
                .request(Method::POST, "/photo/1")
                .unwrap()
                .body(&b"\xff\xd8\xff"[..])
        )
        .await,
        404
    );

    let other = pair(&home).await;
    assert_eq!(closed_with(&other, [Message::binary(vec![0; 40_000])]).await, 1009);
    assert_eq!(
        closed_with(&other, [Message::text("{\"type\":\"approve\"}")]).await,
        1007
    );
    assert_eq!(
        closed_with(&other, vec![Message::binary(vec![0; 32_000]); 40]).await,
        1008
    );
    let mut connected = SimulatedPhone::connect(&other, false).await.unwrap();
    home.run(&["pair", "--revoke", "2"]).expect_code(0);
    assert!(other.open_socket().await.is_err());
    let cut_off = async {
        loop {
            if let Err(error) = connected.step().await {
                return error.to_string();
            }
        }
    };
    assert!(
        tokio::time::timeout(PATIENCE, cut_off)
            .await
            .unwrap()
            .contains("no longer paired")
    );
    let _idle: Vec<_> = (0..100).filter_map(|_| TcpStream::connect(address).ok()).collect();

    finished.send(()).unwrap();
    let mut phone = carrying_on.await.unwrap();
    phone.speak(&question).await.unwrap();
    assert_eq!(until(&mut phone, "verified").await["tool"], "tell_time");
    home.run(&["pair", "--revoke", "all"]).expect_code(0);
    wait_until("the link to close", || TcpStream::connect(address).err());
}

#[tokio::test]
async fn a_question_belongs_to_its_phone_and_outlasts_a_drop_that_voids_the_answer() {
    let (home, request, yes) = (Home::new(), clip(RISKY), clip("Yes, go ahead."));
    home.write("tools/rocket.yaml", RISKY_TOOL);
    configure_link(&home);
    let mut served = Served::start(&home, &[]);
    let (first, second) = (pair(&home).await, pair(&home).await);
    let mut phone = SimulatedPhone::connect(&first, false).await.unwrap();
    phone.speak(&request).await.unwrap();
    until(&mut phone, "said").await;
    hear_out(&mut phone).await;

    phone.tell(&Up::Talk { open: true }).await.unwrap();
    phone
        .speak(&Audio {
            samples: [&yes.samples[..], &yes.samples].concat(),
            ..yes
        })
        .await
        .unwrap();
    until(&mut phone, "hearing").await;
    drop(phone);
    served.type_command("yes").await;
    let mut bystander = SimulatedPhone::connect(&second, false).await.unwrap();
    bystander.speak(&yes).await.unwrap();
    until(&mut bystander, "heard").await;

    let mut phone = SimulatedPhone::connect(&first, false).await.unwrap();
    hear_out(&mut phone).await;
    let turns = served.get("/api/turns").await.to_string();
    assert!(!turns.contains("\"allowed\""), "{turns}");
    phone.speak(&yes).await.unwrap();
    assert_eq!(until(&mut phone, "verified").await["tool"], "rocket");
    served.sayso.wait_for("allowed");
}

#[tokio::test]
async fn the_simulated_phone_pairs_speaks_and_sends_a_photo_whose_name_stays_in_the_workspace() {
    let (home, request) = (
        Home::new(),
        speech("Take a picture of this and make it a ticket.", VOICES[0]),
    );
    configure_link(&home);
    let (link, photo) = (invite(&home), b"\xff\xd8\xff a photo");
    home.write("seen.jpg", photo);
    let mut served = Served::start(&home, &[]);
    let args = [
        "phone",
        "--pair",
        &link,
        "--latency",
        "--photo",
        "seen.jpg",
        "--output",
        "replies.wav",
        request.to_str().unwrap(),
    ];
    println!("{}", home.run(&args).expect_code(0).stdout);
    let [(picture, note)] = &captures(&home)[..] else {
        panic!("one picture was expected")
    };
    assert!(
        picture == photo && note.to_lowercase().contains("asked: take a picture") && note.contains("phone 1"),
        "{note}"
    );
    assert!(
        sayso_audio::sound_file::read(&home.path().join("replies.wav"))
            .unwrap()
            .duration()
            > Duration::from_secs(1)
    );
    let observed = [
        "memory",
        "query",
        "ASK { ?seen <urn:sayso:tool> 'capture_to_workspace' }",
    ];
    wait_until("the observation", || {
        home.run(&observed).stdout.contains("true").then_some(())
    });

    let mut phone = SimulatedPhone::connect(&Credentials::load(home.path()).unwrap().unwrap(), false)
        .await
        .unwrap();
    phone.photo = Some(photo.to_vec());
    phone.round_trip().await.unwrap();
    served
        .type_command("take a photo with my phone called ../../outside")
        .await;
    while !matches!(phone.step().await.unwrap(), Some(Down::Photo { .. })) {}
    (0..2).for_each(|_| assert_eq!(served.sayso.wait_for("verified")["outcome"], "done"));
    assert_eq!(captures(&home).len(), 2);
    served.type_command("undo that").await;
    assert_eq!(served.sayso.wait_for("verified")["outcome"], "done");
    assert_eq!(captures(&home).len(), 1);
}
