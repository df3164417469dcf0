use super::*;
use crate::read::layout;
use g6_page::typed;

/// The words that lie mostly under the boxes.
fn hidden(text: &str, find: impl Fn(&Reading) -> Vec<Rect>) -> String {
    let reading = layout::arrange(typed(text).into());
    let places = find(&reading);
    let is_hidden = |word: &&Word| {
        places.iter().any(|place| place.intersection(word.place).size().pixels() * 2 > word.place.size().pixels())
    };
    reading.words.iter().filter(is_hidden).map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_kind_is_known_by_its_look() {
    for (kind, text, expected) in [
        (Kind::Secret, "Token sk-live-Zq8lLm00II7vB2nM here", "sk-live-Zq8lLm00II7vB2nM"),
        (Kind::Secret, "password: hunter22 next", "hunter22"),
        (Kind::Secret, "Authorization: Bearer abcdefghijkl", "Bearer abcdefghijkl"),
        (Kind::Secret, "key x9Qw7LmZ2rT5vB8nK3pY6 c4Df1G done", "x9Qw7LmZ2rT5vB8nK3pY6 c4Df1G"),
        (Kind::Secret, "key ghp_a8Bc7De6Fg5Hi4Jk3Lm\n2No1Pq\nThe next line", "ghp_a8Bc7De6Fg5Hi4Jk3Lm 2No1Pq"),
        (Kind::Secret, "getElementsByTagNameNS and internationalisation", ""),
        (Kind::Secret, "id 3f2b8c1e-9d4a-4c7b-8e2f-1a6d5c9b0e47 password: ********", ""),
        (Kind::Secret, "PW=dummyotter\nKEYBOARD=qwerty\nTOKEN_TTL=3600\nPASSENGERS=40", "PW=dummyotter"),
        (Kind::Secret, "\"pin\": \"one two three\", \"shop\": \"north\"", "\"one two three\","),
        (Kind::Secret, "Cookie:      a=plain; b=words\nOrigin:      elsewhere", "a=plain; b=words"),
        (Kind::Secret, "Client secret      marmalade\nPrimary key        customer", "marmalade"),
        (Kind::Secret, "Your new password is heron for now", "heron"),
        (Kind::Secret, "A good password is long. Your password is incorrect.", ""),
        (Kind::Secret, "mysql -u root -potterotterotter shop", "-potterotterotter"),
        (Kind::Secret, "docker login -u pat -p heron registry", "heron"),
        (Kind::Secret, "mkdir -p build and mysql -P 3306 -p shop", ""),
        (
            Kind::Secret,
            "Your recovery phrase:\nash bird cave dune elm fern\ngrape hill iron jade kite lake",
            "ash bird cave dune elm fern grape hill iron jade kite lake",
        ),
        (Kind::Secret, "Write the recovery phrase down and keep that paper away from any other person you know", ""),
        (Kind::Card, "Expires 04/28   CVV 739   Room 204", "739"),
        (Kind::Phone, "You can ring the desk on +44 20\n7946 0958 at any time of day", "+44 20 7946 0958"),
        (Kind::Email, "Please send it all to customer-\ncare@example.com by Friday", "customer- care@example.com"),
        (Kind::Email, "Write to pat.lee@example.com today", "pat.lee@example.com"),
        (Kind::Email, "npm i left-pad@1.3.0", ""),
        (Kind::Card, "Card 4111 1111 1117 1111 ok", "4111 1111 1117 1111"),
        (Kind::Card, "Card 411l111111111111", "411l111111111111"),
        (Kind::Card, "Stamp 1718000000123 and order 88213", ""),
        (Kind::Iban, "Pay DE89 3704 0044 O532 0130 00 now", "DE89 3704 0044 O532 0130 00"),
        (Kind::Iban, "NL50 is a road, DE12 a postcode", ""),
        (Kind::Phone, "Ring +44 20 7946 0958 or (202) 555-0143", "+44 20 7946 0958 (202) 555-0143"),
        (Kind::Phone, "On 01-02-2026 at 09:41, total 1 204.50", ""),
    ] {
        assert_eq!(hidden(text, |reading| of_kind(reading, kind)), expected, "{text}");
    }
}

#[test]
fn a_string_is_found_despite_small_errors() {
    for (text, sought, expected) in [
        ("Project B1uebird starts", "bluebird", "B1uebird"),
        ("Project Bluebrd starts", "Bluebird", "Bluebrd"),
        ("For the Harbour\nStores only", "Harbour Stores", "Harbour Stores"),
        ("Ann is planning", "Ann", "Ann"),
        ("Blackbird", "Bluebird", ""),
    ] {
        assert_eq!(hidden(text, |reading| of_text(reading, sought)), expected, "{text}");
    }
}

#[test]
fn a_margin_ends_in_the_space_before_the_next_word() {
    let place = Rect::new(100, 40, 200, 64);
    for (others, expected) in [
        (vec![], [92, 208]),
        (vec![[40, 40, 94, 64], [208, 44, 260, 64]], [97, 204]),
        // So near that the letters may be the find's own.
        (vec![[40, 40, 98, 64], [199, 40, 260, 64]], [92, 208]),
        // The label is part of the same word, as in "password=hunter2".
        (vec![[60, 40, 200, 64], [20, 40, 50, 64]], [92, 208]),
        (vec![[40, 66, 94, 90]], [92, 208]),
    ] {
        let word = |&[left, top, right, bottom]: &[u32; 4]| {
            let rect = Rect::new(left, top, right, bottom);
            Word { place: rect, ..Word::new("word".into(), 1.0, rect, 24.0) }
        };
        let reading = Reading { words: others.iter().map(word).collect(), ..Reading::default() };
        let filled = with_margin(place, &reading, Size::new(300, 100));
        assert_eq!(filled, Rect::new(expected[0], 32, expected[1], 72), "{others:?}");
    }
}
