SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE public.background (
    owner integer NOT NULL,
    version character varying NOT NULL,
    size integer NOT NULL,
    made_at timestamp without time zone NOT NULL,
    data bytea NOT NULL
);
CREATE TABLE public.channel (
    reader integer NOT NULL,
    name character varying NOT NULL,
    succeeded_at timestamp without time zone,
    error character varying NOT NULL,
    failures integer NOT NULL,
    failing_since timestamp without time zone,
    retry_at timestamp without time zone
);
CREATE TABLE public.delivery (
    message integer NOT NULL,
    channel character varying NOT NULL,
    begun boolean NOT NULL,
    papers json NOT NULL,
    done_at timestamp without time zone,
    ahead json DEFAULT '{}'::json NOT NULL
);
CREATE TABLE public.heartbeat (
    id integer NOT NULL,
    beat_at timestamp without time zone NOT NULL,
    gaps json NOT NULL,
    pruned_at timestamp without time zone,
    model_error character varying NOT NULL,
    model_failing_since timestamp without time zone,
    operator_error character varying NOT NULL,
    operator_retry_at timestamp without time zone
);
CREATE TABLE public.incident (
    name character varying NOT NULL,
    reader integer,
    since timestamp without time zone NOT NULL,
    reported boolean NOT NULL
);
CREATE TABLE public.interests (
    reader integer NOT NULL,
    made_from character varying NOT NULL,
    interests json NOT NULL
);
CREATE TABLE public.last_good (
    reader integer NOT NULL,
    profile json NOT NULL,
    saved_at timestamp without time zone NOT NULL
);
CREATE TABLE public.listing (
    source integer NOT NULL,
    paper integer NOT NULL,
    seen_at timestamp without time zone NOT NULL,
    listed_on date NOT NULL,
    date date,
    added date,
    given_id character varying NOT NULL,
    entry_key character varying NOT NULL,
    kind character varying NOT NULL,
    tags json NOT NULL
);
CREATE TABLE public.lookup (
    identifier character varying NOT NULL,
    asked_at timestamp without time zone NOT NULL
);
CREATE TABLE public.message (
    id integer NOT NULL,
    reader integer NOT NULL,
    key character varying NOT NULL,
    kind character varying NOT NULL,
    day date NOT NULL,
    label character varying NOT NULL,
    notes json NOT NULL,
    created_at timestamp without time zone NOT NULL
);
CREATE SEQUENCE public.message_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.message_id_seq OWNED BY public.message.id;
CREATE TABLE public.paper (
    key integer NOT NULL,
    work integer NOT NULL,
    owner integer NOT NULL,
    text_hash character varying NOT NULL,
    title character varying NOT NULL,
    abstract character varying NOT NULL,
    authors json NOT NULL,
    url character varying NOT NULL,
    identifiers json NOT NULL,
    venue character varying NOT NULL,
    issn character varying NOT NULL,
    year integer,
    categories json NOT NULL,
    published_as character varying NOT NULL,
    withdrawn boolean NOT NULL,
    stored_at timestamp without time zone NOT NULL,
    news_at timestamp without time zone,
    pdf_url character varying DEFAULT ''::character varying NOT NULL,
    code_url character varying DEFAULT ''::character varying NOT NULL
);
CREATE TABLE public.paper_index (
    paper integer NOT NULL,
    terms character varying NOT NULL
);
CREATE TABLE public.paper_name (
    name character varying NOT NULL,
    owner integer NOT NULL,
    paper integer NOT NULL
);
CREATE TABLE public.progress (
    reader integer NOT NULL,
    turn integer NOT NULL,
    state json NOT NULL
);
CREATE TABLE public.pruned (
    name character varying NOT NULL,
    seen_at timestamp without time zone NOT NULL
);
CREATE TABLE public.reader (
    id integer NOT NULL,
    name character varying NOT NULL,
    path character varying NOT NULL,
    created_at timestamp without time zone NOT NULL,
    likes_state json NOT NULL,
    overrides json NOT NULL,
    last_list json NOT NULL,
    link_salt character varying NOT NULL,
    web json DEFAULT '{}'::json NOT NULL
);
CREATE SEQUENCE public.reader_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.reader_id_seq OWNED BY public.reader.id;
CREATE TABLE public.saved (
    reader integer NOT NULL,
    paper integer NOT NULL,
    saved_at timestamp without time zone NOT NULL,
    done_at timestamp without time zone,
    given_id character varying NOT NULL
);
CREATE TABLE public.sent (
    message integer NOT NULL,
    paper integer NOT NULL,
    rank integer NOT NULL,
    given_id character varying NOT NULL,
    verdict json NOT NULL,
    seen_at timestamp without time zone
);
CREATE TABLE public.source (
    id integer NOT NULL,
    owner integer NOT NULL,
    key character varying NOT NULL,
    label character varying NOT NULL,
    "position" json NOT NULL,
    succeeded_at timestamp without time zone,
    error character varying NOT NULL,
    failures integer NOT NULL,
    failing_since timestamp without time zone,
    retry_at timestamp without time zone,
    throttled boolean NOT NULL,
    loss character varying NOT NULL,
    loss_at timestamp without time zone
);
CREATE SEQUENCE public.source_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.source_id_seq OWNED BY public.source.id;
CREATE TABLE public.statement (
    reader integer NOT NULL,
    paper integer NOT NULL,
    voted boolean NOT NULL,
    stance character varying NOT NULL,
    interest character varying NOT NULL,
    stated_at timestamp without time zone NOT NULL,
    added date,
    given_id character varying NOT NULL,
    stand_in boolean NOT NULL
);
CREATE TABLE public.summary (
    text_hash character varying NOT NULL,
    author character varying NOT NULL,
    data bytea NOT NULL
);
CREATE TABLE public.terms (
    text_hash character varying NOT NULL,
    tokeniser character varying NOT NULL,
    data bytea NOT NULL
);
CREATE TABLE public.vector (
    text_hash character varying NOT NULL,
    model character varying NOT NULL,
    data bytea NOT NULL
);
ALTER TABLE ONLY public.message ALTER COLUMN id SET DEFAULT nextval('public.message_id_seq'::regclass);
ALTER TABLE ONLY public.reader ALTER COLUMN id SET DEFAULT nextval('public.reader_id_seq'::regclass);
ALTER TABLE ONLY public.source ALTER COLUMN id SET DEFAULT nextval('public.source_id_seq'::regclass);
INSERT INTO public.alembic_version VALUES ('0002');
INSERT INTO public.background VALUES (1, '3/terms-2 a26a9a475f34afb6d8d9bbc7', 15, '2026-06-10 09:00:00', '\x504b03042d000000000000002100cd77cc6bffffffffffffffff080014006b6579732e6e70790100100014010000000000001401000000000000934e554d5059010076007b276465736372273a20273c7534272c2027666f727472616e5f6f72646572273a2046616c73652c20277368617065273a202833372c292c207d20202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020200a7bf6930420d2e9094ba3800bc6976214cbefc6197b966f244a67b12dc86f3936f774a03ddee2cc41e5352c46f678494f638dfd4ff3037052253756536bf3565580324057a33f00589bd9b066ea37016f7c65d07d23e79282b2e1f898dd53fa98404078a10c1a6fa551f7e5b4c813b0bdfc7c86c1e2592dcc3c8cbacfe47e2bd807ef57e4ce3eb0eeb934c0fb13b4c2fcc193c2ff504b03042d000000000000002100eeea83afffffffffffffffff070014006964662e6e70790100100018010000000000001801000000000000934e554d5059010076007b276465736372273a20273c6634272c2027666f727472616e5f6f72646572273a2046616c73652c20277368617065273a202833382c292c207d20202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020200a6e222b406e222b40d08bfd3f6e222b406e222b406e222b40d08bfd3fd08bfd3f0cb918406e222b406e222b400cb918406e222b406e222b400cb918406e222b400cb918400cb918406e222b406e222b400cb918406e222b40d08bfd3f0cb918400cb918406e222b400cb91840d08bfd3f0cb918406e222b406e222b40d08bfd3f6e222b400cb918400000803f0cb918406e222b4092154540504b03042d000000000000002100ccaa1655ffffffffffffffff0a0014007468656d65732e6e7079010010002c090000000000002c09000000000000934e554d5059010076007b276465736372273a20273c6634272c2027666f727472616e5f6f72646572273a2046616c73652c20277368617065273a202833372c203135292c207d20202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020200a888ed83d8fcb0abebd44a0bd15cc9fbd2f59c53ddd4b653d910e373c463bd23e7b083b3e21685dbe38151b3ee6f7863e412c21bdd830743e62bf083e548fd83d61b78b342944203eae83a0bdff2e1435f6bae3bd5bece5be0548513b1f3aa63c01ad5bbecb449cbec94c11356c8489be04790fbcb00d82bd662a8f3e9cccb7be413c54be561af33d7f8912bec246aabd8b5f58b314b2ff332be63cb40882cdbd60d28e3d169bf83dd2e96bb46c1f3f35f8b624b49aaed43d40e107befbe69cbd3ebf86be795fa53ecc25403e0aebf832962c75b47628d2340d3e5f3e2ef31cbe2f9788be4b7ca53452666834b95e4bb560afd43dc6633d3467e61c3e165987beb843c7b27bd4bebe3c264c342ab39034b9708134b57d5d3e4c259e3e146417b504310a32104d65b49df6933460afd43db4cc3d3467e61c3e165987bed91e933272d4bebe06047834947d0b346fa8ec33987d5d3e46259e3eec13bab518025c34cd751ab56776bc34e82a8f3e0c942a347b3bd43e1c2bf43d83760f365d17293e0342aeb33305bab3b25e3632fae9cbbd55ec0fbe8a066c34afca5cb4749c6c32290ae934e82a8f3eca292a347b3bd43e1d2bf43db3d80d365e17293eb1ce1fb486df25b4b20212b4dae9cbbd60ec0fbeb6e49534922975b435f4f6b4ac19abb418f3113e91543bbe1650d8bd5c536d3df9f88ebd652326bdcb5c23bc069dbbbe20e926beea084e3ea0ed10be82417cbe94d50f3daeeb59be1e12f4bd61bfdc3d7ff90d3e7df0a3bda7bc483ea815763ec9430ebe01782dbc062be63dbd0681bec371ee3d9ecea7bdcd1c123e21b9a8bd1aa067be5061c23e888ed83d93cb0abec644a0bdfdcb9fbdab59c53de24a653d690e37bc393bd2be64083bbe1f685dbe39151b3ee3f7863ed22b213d393174be1bbf08be4a14103e4a7e38be7309d5bd7e8d3fbedda36b3ed4e4083e0bb1c8bb697c66be470dcdbd86f2c3bd57bb883dabffed3d59286abd9c62b13ed4ab463e9aaed43d40e107befbe69cbd3cbf86be785fa53ec925403eb8f22b33e47f00b4da83e034083e5f3e2ff31cbe309788be1eb39234354edc32002cdeb44f8fd83d01d1a8b23044203e9783a0bdc24c1335ebbae3bd61ece53ef64451bb9e39a6bc25ad5bbecc449cbe28c26b356a84893ed87e0f3c2d0d823d4914103e4b7e38be7009d5bd8b8d3fbeb9a36b3ef5e4083e07b1c83b5b7c663e7b0dcd3dd8f2c3bd57bb883dd6ffed3d02286a3d9662b1beafab46be57c0dc3ddcef0132eaef233e751f4a3efbfe9b35d4a18d3e6a3b8dbe9f89003bff344c3cb0a1ec3dc520293e455cddb43be0df3ecd97693c0cb9d33df4f2113eab543b3e0b50d8bd4fc06c3d70548f3d72ba25bd7c057c3c813227be2e74bb3ea2fb4d3ef1e310bed0517c3e69fa38bd24f1fdbd9a1b553e9ff3113eaf7476b3494f583e3c5d6e3d98468b35e9faa43dd02fcd3ea6c33abb0c5894bcee6a4c3e2b08923e20fd51b5f071753e870c003cf41e683d94bfdc3d64f90dbe7ef0a3bd163b493e647a75be609d0ebed2e2e03be122813eb5c5e53d3481ee3dbed9a7bda11312be9331833d1fc5c6be3b9f5ebe97bfdc3d65f90dbe80f0a3bd253b493e3f7a75be8a9d0ebe10e3e0bbd32281bed0c5e5bd9481ee3daed9a7bd8b1312be603183bd15c5c63e1e9f5e3e17f3113e8e543bbe0d50d8bdfb526d3d6bf98ebd5c2226bd9e5c233c099dbb3e2ae9263e2b094e3ea2ed10be91417cbe0fd50fbda0eb593ec011f43d568ed83da4cb0a3ec044a0bd3f669fbd4ad5c5bd4abb643dd6338d3cb85a3bbe750dd23eed595dbeca0a1b3ec00087be62474fbddf460ebe35cc6e3e662a8f3e9bccb7be423c54be721af33d718912beb846aabd3dff0bb37973bb3320afd6b3db81cdbd8dd28e3def9af83dc7796ab4afe316b44035f234f9f2113eb1543b3e1350d8bd7bbf6c3d6f548f3d3dba25bd95057cbc9932273e3574bbbec0fb4d3eede310be20527c3e9bfa383d95f0fd3d431b55bed114103ecc333234a008553eb56840beb9cc063504f587be30137c3e6c6be5badd3c36bcc96bc2bd0fc809be9b45d43443cac7be417550bce6f1bcbd60bfdc3d7ef90d3e7ff0a3bdcabc483e9b15763ed0430ebed4772d3c942ae6bdb306813e5372ee3d72cea7bd6e1d123e3ab9a83d03a0673e3e61c2becf14103e09186334a908553eb96840beea44043508f587be1f137cbe1375e53a7d3e363c396cc2bd05c809beb7eef1343dcac73e3477503cbbf1bc3d452a8f3eb9ccb73e3d3c54be8b83f23de0e6123e99dba9bd5dbd2333f62ece339ef3bab3d474cdbdf2c88e3d63abf8bd08a1a0b39ea22f34bc785db42b14103e627e383e6809d5bd22143fbe0f386cbedb8e083e70ce1a3ccb67cdbd2e4a663eede5c3bd42b2883dcb0eeebd2792963db4b44e3eb577adbe5b8ed83da7cb0a3ec244a0bdb1669fbd48d5c5bd91bb643daa338dbc925a3b3e740dd2bec7595dbedb0a1b3e950087be60474f3d31470e3e9ecc6ebe6baed43d4fe1073ef6e69cbd176a86beadc7a5be09ad3f3e06b8b932f3d109b510569e33a12f5f3eb6e81cbe19a0883e0229f0b2373f24b5d9d95835452a8f3eb9ccb73e3d3c54be8b83f23de0e6123e99dba9bd5dbd2333f62ece339ef3bab3d474cdbdf2c88e3d63abf8bd08a1a0b39ea22f34bc785db46baed43d4fe1073ef6e69cbd176a86beadc7a5be09ad3f3e06b8b932f3d109b510569e33a12f5f3eb6e81cbe19a0883e0229f0b2373f24b5d9d958352d14103e687e383e7009d5bd44143fbe0b386cbee48e083e08ce1abc4b67cd3d2a4a66be6fe6c3bd07b2883dfe0feebd289296bd8bb44ebe9777ad3ea67b983ee008cf346d8b0eb645fc70bcbf2578b7ac2c2538bcaf3831cc19d9b2dd5d11320371293c295e1d389f8889352680e7335eb58b336ab69e329ef3113e46954b34454f583e115d6e3d520e8a35b1faa43dd72fcdbe7fc23a3b8c57943c036b4c3e2408923ee1753cb5de7175be8a0d00bc8e1e68bd5dc0dc3d9f4d2eb3e1ef233e841f4a3ece419a35daa18d3e5f3b8d3e918e00bbad364cbc1da2ec3dce20293e1b3704b532e0dfbe2b9769bc0bb9d3bd504b03042d000000000000002100d685757cffffffffffffffff0d001400646973636f756e74732e6e707901001000bc00000000000000bc00000000000000934e554d5059010076007b276465736372273a20273c6634272c2027666f727472616e5f6f72646572273a2046616c73652c20277368617065273a202831352c292c207d20202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020200aef76a03da641933d9f41933d0b899e3c567f9e3c547f9e3c2a08883c2008883c1c08883cd328363b5723363b4b23363b6a08223b6808223b6508223b504b01022d032d000000000000002100cd77cc6b14010000140100000800000000000000000000008001000000006b6579732e6e7079504b01022d032d000000000000002100eeea83af180100001801000007000000000000000000000080014e0100006964662e6e7079504b01022d032d000000000000002100ccaa16552c0900002c0900000a000000000000000000000080019f0200007468656d65732e6e7079504b01022d032d000000000000002100d685757cbc000000bc0000000d00000000000000000000008001070c0000646973636f756e74732e6e7079504b05060000000004000400de000000020d00000000');
INSERT INTO public.channel VALUES (1, 'mail', '2026-06-10 09:00:00', '', 0, NULL, NULL);
INSERT INTO public.channel VALUES (1, 'chat', NULL, 'Sending by JSON failed: connection refused. Check the host and port in the channel''s URL, and that it is running.', 1, '2026-06-10 09:00:00', '2026-06-10 09:01:00');
INSERT INTO public.delivery VALUES (1, 'mail', true, '[3, 4, 5]', '2026-06-10 09:00:00', '{}');
INSERT INTO public.delivery VALUES (1, 'chat', false, '[]', NULL, '{}');
INSERT INTO public.heartbeat VALUES (1, '2026-06-10 09:00:00', '[]', '2026-06-10 09:00:00', '', NULL, '', NULL);
INSERT INTO public.incident VALUES ('the channel chat of me', 1, '2026-06-10 09:00:00', false);
INSERT INTO public.interests VALUES (1, 'c675554d19bf71086be95514', '[{"name": "conformal prediction", "written": false, "words": ["conformal prediction", "calibration quantile exchangeability", "conaaxe conaaxf conaaxg", "conaaxa", "prediction coverage calibration", "conaaxb conaaxc conaaxd"], "likes": ["503e312ce2"], "renamed": "Mine", "weight": 2.0, "file_weight": 1.0}, {"name": "robot grasping", "written": false, "words": ["robot grasping", "torque quadruped teleoperation", "robbaxe robbaxf robbaxg", "robbaxa", "actuator tactile trajectory", "robbaxb robbaxc robbaxd"], "likes": ["b0f9c7de8f"], "renamed": "", "weight": 1.0, "file_weight": 1.0}]');
INSERT INTO public.last_good VALUES (1, '{"name": "me", "path": "/tmp/fixture/me.yaml", "liked": [{"id": "arxiv:2606.10000"}], "sources": [{"arxiv": ["cs.LG"]}], "digest": {"timezone": "UTC", "papers": 3}, "channels": {"mail": {"url": "${MAIL}"}, "chat": {"url": "${CHAT}"}}}', '2026-06-10 09:00:00');
INSERT INTO public.listing VALUES (1, 1, '2026-06-10 09:00:00', '2026-06-09', '2026-06-09', NULL, '', '', 'preprint', '[]');
INSERT INTO public.listing VALUES (1, 2, '2026-06-10 09:00:00', '2026-06-09', '2026-06-09', NULL, '', '', 'preprint', '[]');
INSERT INTO public.listing VALUES (1, 3, '2026-06-10 09:00:00', '2026-06-09', '2026-06-09', NULL, '', '', 'preprint', '[]');
INSERT INTO public.listing VALUES (1, 4, '2026-06-10 09:00:00', '2026-06-09', '2026-06-09', NULL, '', '', 'preprint', '[]');
INSERT INTO public.listing VALUES (1, 5, '2026-06-10 09:00:00', '2026-06-09', '2026-06-09', NULL, '', '', 'preprint', '[]');
INSERT INTO public.listing VALUES (1, 6, '2026-06-10 09:00:00', '2026-06-09', '2026-06-09', NULL, '', '', 'preprint', '[]');
INSERT INTO public.listing VALUES (1, 7, '2026-06-10 09:00:00', '2026-06-09', '2026-06-09', NULL, '', '', 'preprint', '[]');
INSERT INTO public.listing VALUES (1, 8, '2026-06-10 09:00:00', '2026-06-09', '2026-06-09', NULL, '', '', 'preprint', '[]');
INSERT INTO public.listing VALUES (1, 9, '2026-06-10 09:00:00', '2026-06-09', '2026-06-09', NULL, '', '', 'preprint', '[]');
INSERT INTO public.listing VALUES (1, 10, '2026-06-10 09:00:00', '2026-06-09', '2026-06-09', NULL, '', '', 'preprint', '[]');
INSERT INTO public.listing VALUES (1, 11, '2026-06-10 09:00:00', '2026-06-09', '2026-06-09', NULL, '', '', 'preprint', '[]');
INSERT INTO public.listing VALUES (1, 12, '2026-06-10 09:00:00', '2026-06-09', '2026-06-09', NULL, '', '', 'preprint', '[]');
INSERT INTO public.listing VALUES (1, 13, '2026-06-10 09:00:00', '2026-06-09', '2026-06-09', NULL, '', '', 'preprint', '[]');
INSERT INTO public.listing VALUES (1, 14, '2026-06-10 09:00:00', '2026-06-09', '2026-06-09', NULL, '', '', 'preprint', '[]');
INSERT INTO public.listing VALUES (1, 15, '2026-06-10 09:00:00', '2026-06-09', '2026-06-09', NULL, '', '', 'preprint', '[]');
INSERT INTO public.message VALUES (1, 1, 'digest 2026-06-10', 'digest', '2026-06-10', '', '[]', '2026-06-10 09:00:00');
INSERT INTO public.paper VALUES (1, 1, 0, '76e194a1201503ce562dc414', 'Conformal prediction by conaaxa', 'A study of conformal prediction coverage calibration quantile exchangeability. We show that this is so and that it can be done in more than one of the ways that are here: conaaxa conaaxb conaaxc conaaxd conaaxe conaaxf conaaxg.', '["Author Conaaxb"]', 'https://arxiv.org/abs/2606.10000', '["arxiv:2606.10000"]', '', '', 2026, '["cs.LG"]', '', false, '2026-06-10 09:00:00', NULL, '', '');
INSERT INTO public.paper VALUES (2, 2, 0, '07e1f2cf1975557028f0be25', 'Conformal prediction by conbaxa', 'A study of exchangeability intervals miscoverage nonconformity marginal validity. We show that this is so and that it can be done in more than one of the ways that are here: conbaxa conbaxb conbaxc conbaxd conbaxe conbaxf conbaxg.', '["Author Conbaxb"]', 'https://arxiv.org/abs/2606.10001', '["arxiv:2606.10001"]', '', '', 2026, '["cs.LG"]', '', false, '2026-06-10 09:00:00', NULL, '', '');
INSERT INTO public.paper VALUES (3, 3, 0, 'daaa486810bd7cef0eb6cf69', 'Conformal prediction by concaxa', 'A study of validity uncertainty conformal prediction coverage calibration. We show that this is so and that it can be done in more than one of the ways that are here: concaxa concaxb concaxc concaxd concaxe concaxf concaxg.', '["Author Concaxb"]', 'https://arxiv.org/abs/2606.10002', '["arxiv:2606.10002"]', '', '', 2026, '["cs.LG"]', '', false, '2026-06-10 09:00:00', NULL, '', '');
INSERT INTO public.paper VALUES (4, 4, 0, '7ef0421bb79c1ee56620475b', 'Conformal prediction by condaxa', 'A study of calibration quantile exchangeability intervals miscoverage nonconformity. We show that this is so and that it can be done in more than one of the ways that are here: condaxa condaxb condaxc condaxd condaxe condaxf condaxg.', '["Author Condaxb"]', 'https://arxiv.org/abs/2606.10003', '["arxiv:2606.10003"]', '', '', 2026, '["cs.LG"]', '', false, '2026-06-10 09:00:00', NULL, '', '');
INSERT INTO public.paper VALUES (5, 5, 0, '9f069ce69b5c57b10d5a417e', 'Conformal prediction by coneaxa', 'A study of nonconformity marginal validity uncertainty conformal prediction. We show that this is so and that it can be done in more than one of the ways that are here: coneaxa coneaxb coneaxc coneaxd coneaxe coneaxf coneaxg.', '["Author Coneaxb"]', 'https://arxiv.org/abs/2606.10004', '["arxiv:2606.10004"]', '', '', 2026, '["cs.LG"]', '', false, '2026-06-10 09:00:00', NULL, '', '');
INSERT INTO public.paper VALUES (6, 6, 0, '4feebb5877a710db03b96b19', 'Protein folding by proaaxa', 'A study of protein folding residue enzyme ligand binding. We show that this is so and that it can be done in more than one of the ways that are here: proaaxa proaaxb proaaxc proaaxd proaaxe proaaxf proaaxg.', '["Author Proaaxb"]', 'https://arxiv.org/abs/2606.20000', '["arxiv:2606.20000"]', '', '', 2026, '["cs.LG"]', '', false, '2026-06-10 09:00:00', NULL, '', '');
INSERT INTO public.paper VALUES (7, 7, 0, '0c8ab40bc5553fe8b6847546', 'Protein folding by probaxa', 'A study of binding peptide crystallography mutation docking catalytic. We show that this is so and that it can be done in more than one of the ways that are here: probaxa probaxb probaxc probaxd probaxe probaxf probaxg.', '["Author Probaxb"]', 'https://arxiv.org/abs/2606.20001', '["arxiv:2606.20001"]', '', '', 2026, '["cs.LG"]', '', false, '2026-06-10 09:00:00', NULL, '', '');
INSERT INTO public.paper VALUES (8, 8, 0, 'e405c336847ae3697284e6ec', 'Protein folding by procaxa', 'A study of catalytic structure protein folding residue enzyme. We show that this is so and that it can be done in more than one of the ways that are here: procaxa procaxb procaxc procaxd procaxe procaxf procaxg.', '["Author Procaxb"]', 'https://arxiv.org/abs/2606.20002', '["arxiv:2606.20002"]', '', '', 2026, '["cs.LG"]', '', false, '2026-06-10 09:00:00', NULL, '', '');
INSERT INTO public.paper VALUES (9, 9, 0, '318e53963213e4d9a3610a91', 'Protein folding by prodaxa', 'A study of enzyme ligand binding peptide crystallography mutation. We show that this is so and that it can be done in more than one of the ways that are here: prodaxa prodaxb prodaxc prodaxd prodaxe prodaxf prodaxg.', '["Author Prodaxb"]', 'https://arxiv.org/abs/2606.20003', '["arxiv:2606.20003"]', '', '', 2026, '["cs.LG"]', '', false, '2026-06-10 09:00:00', NULL, '', '');
INSERT INTO public.paper VALUES (10, 10, 0, '6b6096b0775a2d71239a9907', 'Protein folding by proeaxa', 'A study of mutation docking catalytic structure protein folding. We show that this is so and that it can be done in more than one of the ways that are here: proeaxa proeaxb proeaxc proeaxd proeaxe proeaxf proeaxg.', '["Author Proeaxb"]', 'https://arxiv.org/abs/2606.20004', '["arxiv:2606.20004"]', '', '', 2026, '["cs.LG"]', '', false, '2026-06-10 09:00:00', NULL, '', '');
INSERT INTO public.paper VALUES (11, 11, 0, 'a45a44acc712c450b42159c6', 'Robot grasping by robaaxa', 'A study of robot grasping manipulation gripper locomotion actuator. We show that this is so and that it can be done in more than one of the ways that are here: robaaxa robaaxb robaaxc robaaxd robaaxe robaaxf robaaxg.', '["Author Robaaxb"]', 'https://arxiv.org/abs/2606.30000', '["arxiv:2606.30000"]', '', '', 2026, '["cs.LG"]', '', false, '2026-06-10 09:00:00', NULL, '', '');
INSERT INTO public.paper VALUES (12, 12, 0, '748713e9e79b60a1575c0013', 'Robot grasping by robbaxa', 'A study of actuator tactile trajectory torque quadruped teleoperation. We show that this is so and that it can be done in more than one of the ways that are here: robbaxa robbaxb robbaxc robbaxd robbaxe robbaxf robbaxg.', '["Author Robbaxb"]', 'https://arxiv.org/abs/2606.30001', '["arxiv:2606.30001"]', '', '', 2026, '["cs.LG"]', '', false, '2026-06-10 09:00:00', NULL, '', '');
INSERT INTO public.paper VALUES (13, 13, 0, '6a2d61fa022db67d1a949607', 'Robot grasping by robcaxa', 'A study of teleoperation kinematics robot grasping manipulation gripper. We show that this is so and that it can be done in more than one of the ways that are here: robcaxa robcaxb robcaxc robcaxd robcaxe robcaxf robcaxg.', '["Author Robcaxb"]', 'https://arxiv.org/abs/2606.30002', '["arxiv:2606.30002"]', '', '', 2026, '["cs.LG"]', '', false, '2026-06-10 09:00:00', NULL, '', '');
INSERT INTO public.paper VALUES (14, 14, 0, '589596b0f3cdff1a4e52c915', 'Robot grasping by robdaxa', 'A study of gripper locomotion actuator tactile trajectory torque. We show that this is so and that it can be done in more than one of the ways that are here: robdaxa robdaxb robdaxc robdaxd robdaxe robdaxf robdaxg.', '["Author Robdaxb"]', 'https://arxiv.org/abs/2606.30003', '["arxiv:2606.30003"]', '', '', 2026, '["cs.LG"]', '', false, '2026-06-10 09:00:00', NULL, '', '');
INSERT INTO public.paper VALUES (15, 15, 0, 'b5c78d89018a7ab979fcc60f', 'Robot grasping by robeaxa', 'A study of torque quadruped teleoperation kinematics robot grasping. We show that this is so and that it can be done in more than one of the ways that are here: robeaxa robeaxb robeaxc robeaxd robeaxe robeaxf robeaxg.', '["Author Robeaxb"]', 'https://arxiv.org/abs/2606.30004', '["arxiv:2606.30004"]', '', '', 2026, '["cs.LG"]', '', false, '2026-06-10 09:00:00', NULL, '', '');
INSERT INTO public.paper VALUES (16, 1, 1, '76e194a1201503ce562dc414', 'Conformal prediction by conaaxa', 'A study of conformal prediction coverage calibration quantile exchangeability. We show that this is so and that it can be done in more than one of the ways that are here: conaaxa conaaxb conaaxc conaaxd conaaxe conaaxf conaaxg.', '["Author Conaaxb"]', 'https://arxiv.org/abs/2606.10000', '["arxiv:2606.10000"]', '', '', 2026, '["cs.LG"]', '', false, '2026-06-10 09:00:00', NULL, '', '');
INSERT INTO public.paper_index VALUES (1, 'a a:author a:conaaxb and are be by by:d7cbbdafe410 calibration can conaaxa conaaxb conaaxc conaaxd conaaxe conaaxf conaaxg conformal coverage done exchangeability here in is it link:e07b0b0c70a7 more name:bba96c5b3f54 of one prediction quantile show so study t:by t:conaaxa t:conformal t:prediction than that the thi title:cbe74bd3ef31 way we');
INSERT INTO public.paper_index VALUES (2, 'a a:author a:conbaxb and are be by by:25a62b4403fe can conbaxa conbaxb conbaxc conbaxd conbaxe conbaxf conbaxg conformal done exchangeability here in interval is it link:050abfe01f98 marginal miscoverage more name:34d963a44185 nonconformity of one prediction show so study t:by t:conbaxa t:conformal t:prediction than that the thi title:78c4a1d34a0e validity way we');
INSERT INTO public.paper_index VALUES (3, 'a a:author a:concaxb and are be by by:467b1d61e841 calibration can concaxa concaxb concaxc concaxd concaxe concaxf concaxg conformal coverage done here in is it link:ce6b0fd77bfa more name:7897029f894f of one prediction show so study t:by t:concaxa t:conformal t:prediction than that the thi title:aa23ac57ead0 uncertainty validity way we');
INSERT INTO public.paper_index VALUES (4, 'a a:author a:condaxb and are be by by:339c4fe6d145 calibration can condaxa condaxb condaxc condaxd condaxe condaxf condaxg conformal done exchangeability here in interval is it link:0399b5ee5c30 miscoverage more name:3fa3979f4387 nonconformity of one prediction quantile show so study t:by t:condaxa t:conformal t:prediction than that the thi title:17de72aa1a6e way we');
INSERT INTO public.paper_index VALUES (5, 'a a:author a:coneaxb and are be by by:a83dfa7a5714 can coneaxa coneaxb coneaxc coneaxd coneaxe coneaxf coneaxg conformal done here in is it link:13d9deb1a945 marginal more name:213e4952b31d nonconformity of one prediction show so study t:by t:coneaxa t:conformal t:prediction than that the thi title:c8d71e6c3980 uncertainty validity way we');
INSERT INTO public.paper_index VALUES (6, 'a a:author a:proaaxb and are be binding by by:2ba73552f5c4 can done enzyme folding here in is it ligand link:2c52a857dfed more name:7e688b654d34 of one proaaxa proaaxb proaaxc proaaxd proaaxe proaaxf proaaxg protein residue show so study t:by t:folding t:proaaxa t:protein than that the thi title:1d108efa66dc way we');
INSERT INTO public.paper_index VALUES (7, 'a a:author a:probaxb and are be binding by by:e1ce4d688f65 can catalytic crystallography docking done folding here in is it link:ea20fa42cc48 more mutation name:2d88e6dbc6d4 of one peptide probaxa probaxb probaxc probaxd probaxe probaxf probaxg protein show so study t:by t:folding t:probaxa t:protein than that the thi title:3d6714e18062 way we');
INSERT INTO public.paper_index VALUES (8, 'a a:author a:procaxb and are be by by:2d6f2afc6826 can catalytic done enzyme folding here in is it link:7b97e81738c3 more name:19c7ed5b0db7 of one procaxa procaxb procaxc procaxd procaxe procaxf procaxg protein residue show so structure study t:by t:folding t:procaxa t:protein than that the thi title:38879d879327 way we');
INSERT INTO public.paper_index VALUES (9, 'a a:author a:prodaxb and are be binding by by:7ed1808f82ac can crystallography done enzyme folding here in is it ligand link:7523363953e5 more mutation name:0ed930640279 of one peptide prodaxa prodaxb prodaxc prodaxd prodaxe prodaxf prodaxg protein show so study t:by t:folding t:prodaxa t:protein than that the thi title:e2af976a69da way we');
INSERT INTO public.paper_index VALUES (10, 'a a:author a:proeaxb and are be by by:50c8f23533ac can catalytic docking done folding here in is it link:4dd70b0fd09d more mutation name:d97d73be77af of one proeaxa proeaxb proeaxc proeaxd proeaxe proeaxf proeaxg protein show so structure study t:by t:folding t:proeaxa t:protein than that the thi title:d5be4a0eb948 way we');
INSERT INTO public.paper_index VALUES (11, 'a a:author a:robaaxb actuator and are be by by:5295dd02ff05 can done grasping gripper here in is it link:9e325ab666d1 locomotion manipulation more name:8136db8ee5b1 of one robaaxa robaaxb robaaxc robaaxd robaaxe robaaxf robaaxg robot show so study t:by t:grasping t:robaaxa t:robot than that the thi title:e8ef63e6d7b3 way we');
INSERT INTO public.paper_index VALUES (12, 'a a:author a:robbaxb actuator and are be by by:7e7442ee76d8 can done grasping here in is it link:c7088b54981b more name:d849a5dc4376 of one quadruped robbaxa robbaxb robbaxc robbaxd robbaxe robbaxf robbaxg robot show so study t:by t:grasping t:robbaxa t:robot tactile teleoperation than that the thi title:9c4fd6d37d27 torque trajectory way we');
INSERT INTO public.paper_index VALUES (13, 'a a:author a:robcaxb and are be by by:ea47325b885e can done grasping gripper here in is it kinematic link:574c7bbd0f7e manipulation more name:29e201beb5b0 of one robcaxa robcaxb robcaxc robcaxd robcaxe robcaxf robcaxg robot show so study t:by t:grasping t:robcaxa t:robot teleoperation than that the thi title:eb784f6346a4 way we');
INSERT INTO public.paper_index VALUES (14, 'a a:author a:robdaxb actuator and are be by by:7ff8b8f3688f can done grasping gripper here in is it link:7a1d06b245ff locomotion more name:ef6295821619 of one robdaxa robdaxb robdaxc robdaxd robdaxe robdaxf robdaxg robot show so study t:by t:grasping t:robdaxa t:robot tactile than that the thi title:da112bb5b5f9 torque trajectory way we');
INSERT INTO public.paper_index VALUES (15, 'a a:author a:robeaxb and are be by by:9c2f97107629 can done grasping here in is it kinematic link:1dd38c3342be more name:8c993f27e96e of one quadruped robeaxa robeaxb robeaxc robeaxd robeaxe robeaxf robeaxg robot show so study t:by t:grasping t:robeaxa t:robot teleoperation than that the thi title:d9afce251365 torque way we');
INSERT INTO public.paper_index VALUES (16, 'a a:author a:conaaxb and are be by by:d7cbbdafe410 calibration can conaaxa conaaxb conaaxc conaaxd conaaxe conaaxf conaaxg conformal coverage done exchangeability here in is it link:e07b0b0c70a7 more name:bba96c5b3f54 of one prediction quantile show so study t:by t:conaaxa t:conformal t:prediction than that the thi title:cbe74bd3ef31 way we');
INSERT INTO public.paper_name VALUES ('abstract:0e48e2a0d16e4aad6d636cdc', 0, 7);
INSERT INTO public.paper_name VALUES ('abstract:2f9aa6f6a98cd40aaac87e88', 0, 1);
INSERT INTO public.paper_name VALUES ('abstract:3679f5fd7ddc15a8ece63449', 0, 9);
INSERT INTO public.paper_name VALUES ('abstract:43a27cafe88b20b2a70cd8e3', 0, 10);
INSERT INTO public.paper_name VALUES ('abstract:4d3bafe2b30189967cf08971', 0, 4);
INSERT INTO public.paper_name VALUES ('abstract:4fadb284ceed1e8e1cbae1d3', 0, 15);
INSERT INTO public.paper_name VALUES ('abstract:5f625b978d3096bf0c05eaaf', 0, 14);
INSERT INTO public.paper_name VALUES ('abstract:6bf676fcef035d77b171a365', 0, 5);
INSERT INTO public.paper_name VALUES ('abstract:81b71289ee7e5d7b1d3599f4', 0, 12);
INSERT INTO public.paper_name VALUES ('abstract:8aaeb95c4796d77609b6e616', 0, 6);
INSERT INTO public.paper_name VALUES ('abstract:9ff9833d7953b7c3421e86a8', 0, 3);
INSERT INTO public.paper_name VALUES ('abstract:aa76513e68c835992a10c7b6', 0, 13);
INSERT INTO public.paper_name VALUES ('abstract:d874101a8ad99cd7d16f50bd', 0, 2);
INSERT INTO public.paper_name VALUES ('abstract:e279f909f0b356663726e9cc', 0, 8);
INSERT INTO public.paper_name VALUES ('abstract:ea3f52c78776114bba79a873', 0, 11);
INSERT INTO public.paper_name VALUES ('arxiv:2606.10000', 0, 1);
INSERT INTO public.paper_name VALUES ('arxiv:2606.10001', 0, 2);
INSERT INTO public.paper_name VALUES ('arxiv:2606.10002', 0, 3);
INSERT INTO public.paper_name VALUES ('arxiv:2606.10003', 0, 4);
INSERT INTO public.paper_name VALUES ('arxiv:2606.10004', 0, 5);
INSERT INTO public.paper_name VALUES ('arxiv:2606.20000', 0, 6);
INSERT INTO public.paper_name VALUES ('arxiv:2606.20001', 0, 7);
INSERT INTO public.paper_name VALUES ('arxiv:2606.20002', 0, 8);
INSERT INTO public.paper_name VALUES ('arxiv:2606.20003', 0, 9);
INSERT INTO public.paper_name VALUES ('arxiv:2606.20004', 0, 10);
INSERT INTO public.paper_name VALUES ('arxiv:2606.30000', 0, 11);
INSERT INTO public.paper_name VALUES ('arxiv:2606.30001', 0, 12);
INSERT INTO public.paper_name VALUES ('arxiv:2606.30002', 0, 13);
INSERT INTO public.paper_name VALUES ('arxiv:2606.30003', 0, 14);
INSERT INTO public.paper_name VALUES ('arxiv:2606.30004', 0, 15);
INSERT INTO public.paper_name VALUES ('title:1bb28ce3d08b4d12e27379c1', 0, 13);
INSERT INTO public.paper_name VALUES ('title:2abc26c017a14ac9064ba422', 0, 5);
INSERT INTO public.paper_name VALUES ('title:39a8bea4cd45ea812ce3dacc', 0, 3);
INSERT INTO public.paper_name VALUES ('title:47bbf10e3fb060dde91a3494', 0, 15);
INSERT INTO public.paper_name VALUES ('title:653db01f568cbed0199a5c6d', 0, 11);
INSERT INTO public.paper_name VALUES ('title:700e7333d431fa4a6340d066', 0, 4);
INSERT INTO public.paper_name VALUES ('title:77c3d554d4fac7f9484cd8be', 0, 7);
INSERT INTO public.paper_name VALUES ('title:7df07028c2ab28c63a6f67a7', 0, 10);
INSERT INTO public.paper_name VALUES ('title:80397a00955aae491fe44a2f', 0, 8);
INSERT INTO public.paper_name VALUES ('title:86f756fd0ec1691504cbe732', 0, 14);
INSERT INTO public.paper_name VALUES ('title:b1218e61b03d432ab53c8df2', 0, 12);
INSERT INTO public.paper_name VALUES ('title:b4f2fe5a7d7fab44a8ef0763', 0, 9);
INSERT INTO public.paper_name VALUES ('title:cb441d6bf003b02c8e04567d', 0, 6);
INSERT INTO public.paper_name VALUES ('title:d3758755331147acf5bf22cd', 0, 1);
INSERT INTO public.paper_name VALUES ('title:f9aad93d6478428bc0bc9de6', 0, 2);
INSERT INTO public.paper_name VALUES ('abstract:2f9aa6f6a98cd40aaac87e88', 1, 16);
INSERT INTO public.paper_name VALUES ('arxiv:2606.10000', 1, 16);
INSERT INTO public.paper_name VALUES ('exact:6e2f2f138e3bf0a051059ff2', 1, 16);
INSERT INTO public.paper_name VALUES ('title:d3758755331147acf5bf22cd', 1, 16);
INSERT INTO public.progress VALUES (1, 2, '{"turn": 2, "started_at": "2026-06-10T09:00:00Z", "version": "1f13c188543844fa41237926", "served_day": "2026-06-10", "served_at": "2026-06-10T09:00:00Z", "marks": {"arxiv:cs.LG": "2026-06-10T09:00:00Z"}, "last_digest": "2026-06-10T09:00:00Z", "told_at": "2026-06-10T09:00:00Z"}');
INSERT INTO public.reader VALUES (1, 'me', '', '2026-06-10 09:00:00', '{"warnings": [], "repeats": 0, "version": "d824e0716f57259602721b42"}', '{"digest.papers": {"value": 5, "file": 3}}', '[]', '53760c2e03810e71f4f491c9d85b82bd', '{}');
INSERT INTO public.saved VALUES (1, 13, '2026-06-10 09:00:00', NULL, '');
INSERT INTO public.saved VALUES (1, 14, '2026-06-10 09:00:00', '2026-06-10 09:00:00', '');
INSERT INTO public.sent VALUES (1, 3, 0, '', '{"score": 97, "interest": "conaaxa, conformal prediction, conaaxc", "weak": false, "followed": "", "extra": false, "reasons": {"likes": [{"id": "arxiv:2606.10000", "title": "Conformal prediction by conaaxa"}], "words": ["conformal", "prediction", "coverage", "calibration"], "sentence": "A study of validity uncertainty conformal prediction coverage calibration."}}', NULL);
INSERT INTO public.sent VALUES (1, 4, 1, '', '{"score": 96, "interest": "conaaxa, conformal prediction, conaaxc", "weak": false, "followed": "", "extra": false, "reasons": {"likes": [{"id": "arxiv:2606.10000", "title": "Conformal prediction by conaaxa"}], "words": ["quantile", "Conformal", "prediction", "exchangeability", "calibration"], "sentence": "A study of calibration quantile exchangeability intervals miscoverage nonconformity."}}', NULL);
INSERT INTO public.sent VALUES (1, 5, 2, '', '{"score": 88, "interest": "conaaxa, conformal prediction, conaaxc", "weak": false, "followed": "", "extra": false, "reasons": {"likes": [{"id": "arxiv:2606.10000", "title": "Conformal prediction by conaaxa"}], "words": ["conformal", "prediction"], "sentence": "A study of nonconformity marginal validity uncertainty conformal prediction."}}', NULL);
INSERT INTO public.source VALUES (1, 0, 'arxiv:cs.LG', 'arXiv cs.LG', '{"start": "2026-06-08", "covered": "2026-06-10", "validators": {"If-None-Match": "\"2026-06-10-2894194869\""}, "harvested": "2026-06-10", "begun": "2026-06-10", "token": "", "newest": "2606.30004"}', '2026-06-10 09:00:00', '', 0, NULL, NULL, false, '', NULL);
INSERT INTO public.statement VALUES (1, 16, false, 'like', '', '2026-06-10 09:00:00', NULL, '', false);
INSERT INTO public.statement VALUES (1, 12, true, 'like', '', '2026-06-10 09:00:00', '2026-06-10', '', false);
INSERT INTO public.statement VALUES (1, 7, true, 'dislike', '', '2026-06-10 09:00:00', '2026-06-10', '', false);
INSERT INTO public.summary VALUES ('000000000000000000000000', 'an endpoint', '\x412073756d6d6172792e');
INSERT INTO public.terms VALUES ('07e1f2cf1975557028f0be25', 'terms-2', '\x26a0f51301003f6498140100cbefc61901007b966f2401004a67b12d0100c86f39360100f30370520100a33f00580100a9549f630100b090f26401008535918d0100404078a1010051f7e5b40100130596fa0100b934c0fb01000ac1fbfd0200');
INSERT INTO public.terms VALUES ('0c8ab40bc5553fe8b6847546', 'terms-2', '\x4ba3800b0100c69762140100ac7fe5290200b5bb882e0100f774a03d0100e5352c460100f678494f0100638dfd4f0100253756530100238b8f590100b2e1f8980100162eecb001000fea81b7010099da86c00100801eebc70100b934c0fb0100');
INSERT INTO public.terms VALUES ('318e53963213e4d9a3610a91', 'terms-2', '\x7bf6930401004ba3800b010069e4e30b010070208e0c0200c69762140100f678494f0100638dfd4f0100253756530100ffd4e47c01007c65d07d0100d3b5ea920100ca7187950100b2e1f89801005c4180e201004585ede50100b934c0fb0100');
INSERT INTO public.terms VALUES ('4feebb5877a710db03b96b19', 'terms-2', '\x7bf6930401004ba3800b020042d0503b02005b143d3c0100cd243a4b01002537565301009bd9b06601007c65d07d0100b2e1f8980200f88159a20100e14534a50100777533d201006eb15ed50100b934c0fb0100');
INSERT INTO public.terms VALUES ('589596b0f3cdff1a4e52c915', 'terms-2', '\x8185c73201009841aa3501000e71ad42010017b5c0450100dd53fa9801002210a3ac0100c813b0bd0100fc7c86c10100e2592dcc01003c8cbacf0100e47e2bd80100b420a4db0100ade4c9dc020007ef57e40100ce3eb0ee0100b934c0fb0100');
INSERT INTO public.terms VALUES ('6a2d61fa022db67d1a949607', 'terms-2', '\x9b287431010014dc1e410200dee2cc4101000d1873460100803240570100dd53fa9801000c1a6fa5010021797da8010038bd10af0100c813b0bd0200ae8d17d80100e47e2bd80200b7497adf0100b934c0fb0100');
INSERT INTO public.terms VALUES ('6b6096b0775a2d71239a9907', 'terms-2', '\x4ba3800b0200b6d2562a0100af163b2d0100f774a03d0100e5352c460100f678494f010039263c5a010020e2515d0100ea37016f0100b2e1f89802000c835fb30100154732b402009ab358c40100b934c0fb0100');
INSERT INTO public.terms VALUES ('748713e9e79b60a1575c0013', 'terms-2', '\x441ec11001005ddaac170100803240570100cbeaab600100d22ec667010023e792820100fe4fc8890100c813b0bd0100fc7c86c101003c8cbacf0100e47e2bd8010007ef57e40100ce3eb0ee010071bba2f90200b934c0fb0100687fcffe0100');
INSERT INTO public.terms VALUES ('76e194a1201503ce562dc414', 'terms-2', '\xc80f40010100d1cb2d06010020d2e90901004a67b12d0200c86f393602006bf35655010047fb2a7101005e3f477601006b9a249f010051f7e5b40100fdaa23e80100e46e4eef0200b934c0fb010013b4c2fc0100');
INSERT INTO public.terms VALUES ('7ef0421bb79c1ee56620475b', 'terms-2', '\x20d2e9090100cbefc61901007b966f2401004a67b12d0100e33bf3310100c86f39360100faff9e3601006ccf99410100750bf4460100404078a10100596afaa8010051f7e5b40100d69e90d80200cf5afddf0100b934c0fb010013b4c2fc0100');
INSERT INTO public.terms VALUES ('9f069ce69b5c57b10d5a417e', 'terms-2', '\x3c0d461001004a67b12d0200c86f39360200f30370520100a33f00580100b3f92c600200aa3d41670100865c4f8901009f98228e0100404078a1010009a825f90100b934c0fb0100106c48fe0100c193c2ff0100');
INSERT INTO public.terms VALUES ('a45a44acc712c450b42159c6', 'terms-2', '\xaab174020100b37519050100dee2cc41010025451e7201003c8173750100dd53fa98010010e07d9b0100c813b0bd0200e2592dcc0100e47e2bd802009f1417eb020086d07aec0100ce3eb0ee0100b934c0fb0100');
INSERT INTO public.terms VALUES ('b5c78d89018a7ab979fcc60f', 'terms-2', '\x47771f140100803240570100d14718630100c8837564020023e792820100e4e27b8a0100fd26168d01000c1a6fa50100c813b0bd0200fc7c86c10100e47e2bd802006b1611fa0100b934c0fb010072d27cfd0100');
INSERT INTO public.terms VALUES ('daaa486810bd7cef0eb6cf69', 'terms-2', '\x4a67b12d0200e0522d350100c86f3936020076622a4201006fa6474502006bf356550100a33f0058010043c749ab01005a0324ac0100cc3323db0100d5f74edc0100b934c0fb010013b4c2fc0100c193c2ff0100');
INSERT INTO public.terms VALUES ('e405c336847ae3697284e6ec', 'terms-2', '\x7349500801004ba3800b02006a8d3d0f0100f774a03d01009bd9b0660100ea37016f0100fcbd3a7801007c65d07d0100e579577f0100c91859910200d0dc34960100b2e1f898020046ec33e10100b934c0fb0100');
INSERT INTO public.terms VALUES ('76e194a1201503ce562dc414', 'terms-3', '\xc80f40010100d0cb2d06010020d2e909010029b86b2201004a67b12d02002da7df330100c86f3936020069d8034d01006af3565501003704c6630100dd1c6067010046fb2a7101005e3f477601006a9a249f010050f7e5b4010048977fe60100fcaa23e80100e46e4eef0200b834c0fb010012b4c2fc0100');
INSERT INTO public.terms VALUES ('0c8ab40bc5553fe8b6847546', 'terms-3', '\x4aa3800b0100c697621401009d1bd4290100ac7fe5290200b4bb882e0100f674a03d0100e4352c460100f678494f0100628dfd4f0100243756530100228b8f59010009d3d05a0100b2e1f8980100162eecb00100c5e5e5b101000eea81b7010098da86c00100801eebc70100791690e1010048977fe60100f30a00ee0100b834c0fb0100');
INSERT INTO public.terms VALUES ('748713e9e79b60a1575c0013', 'terms-3', '\x441ec11001005cdaac17010005eee81f0100803240570100caeaab600100d22ec667010022e792820100fe4fc8890100c36b07930100dfd10dba0100c813b0bd0100fc7c86c10100052317cc01003c8cbacf0100a37679d40100e47e2bd8010006ef57e4010048977fe60100ce3eb0ee010070bba2f90200b834c0fb0100687fcffe0100');
SELECT pg_catalog.setval('public.message_id_seq', 1, true);
SELECT pg_catalog.setval('public.reader_id_seq', 1, true);
SELECT pg_catalog.setval('public.source_id_seq', 1, true);
ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY public.background
    ADD CONSTRAINT background_pkey PRIMARY KEY (owner);
ALTER TABLE ONLY public.channel
    ADD CONSTRAINT channel_pkey PRIMARY KEY (reader, name);
ALTER TABLE ONLY public.delivery
    ADD CONSTRAINT delivery_pkey PRIMARY KEY (message, channel);
ALTER TABLE ONLY public.heartbeat
    ADD CONSTRAINT heartbeat_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.incident
    ADD CONSTRAINT incident_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.interests
    ADD CONSTRAINT interests_pkey PRIMARY KEY (reader);
ALTER TABLE ONLY public.last_good
    ADD CONSTRAINT last_good_pkey PRIMARY KEY (reader);
ALTER TABLE ONLY public.listing
    ADD CONSTRAINT listing_pkey PRIMARY KEY (source, paper);
ALTER TABLE ONLY public.lookup
    ADD CONSTRAINT lookup_pkey PRIMARY KEY (identifier);
ALTER TABLE ONLY public.message
    ADD CONSTRAINT message_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.message
    ADD CONSTRAINT message_reader_key_key UNIQUE (reader, key);
ALTER TABLE ONLY public.paper_index
    ADD CONSTRAINT paper_index_pkey PRIMARY KEY (paper);
ALTER TABLE ONLY public.paper_name
    ADD CONSTRAINT paper_name_pkey PRIMARY KEY (name, owner, paper);
ALTER TABLE ONLY public.paper
    ADD CONSTRAINT paper_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.progress
    ADD CONSTRAINT progress_pkey PRIMARY KEY (reader);
ALTER TABLE ONLY public.pruned
    ADD CONSTRAINT pruned_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.reader
    ADD CONSTRAINT reader_name_key UNIQUE (name);
ALTER TABLE ONLY public.reader
    ADD CONSTRAINT reader_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.saved
    ADD CONSTRAINT saved_pkey PRIMARY KEY (reader, paper);
ALTER TABLE ONLY public.sent
    ADD CONSTRAINT sent_pkey PRIMARY KEY (message, paper);
ALTER TABLE ONLY public.source
    ADD CONSTRAINT source_owner_key_key UNIQUE (owner, key);
ALTER TABLE ONLY public.source
    ADD CONSTRAINT source_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.statement
    ADD CONSTRAINT statement_pkey PRIMARY KEY (reader, paper, voted);
ALTER TABLE ONLY public.summary
    ADD CONSTRAINT summary_pkey PRIMARY KEY (text_hash, author);
ALTER TABLE ONLY public.terms
    ADD CONSTRAINT terms_pkey PRIMARY KEY (text_hash, tokeniser);
ALTER TABLE ONLY public.vector
    ADD CONSTRAINT vector_pkey PRIMARY KEY (text_hash, model);
CREATE INDEX ix_delivery_done_at ON public.delivery USING btree (done_at);
CREATE INDEX ix_listing_listed_on ON public.listing USING btree (source, listed_on);
CREATE INDEX ix_listing_paper ON public.listing USING btree (paper);
CREATE INDEX ix_listing_seen_at ON public.listing USING btree (source, seen_at);
CREATE INDEX ix_paper_name_paper ON public.paper_name USING btree (paper);
CREATE INDEX ix_paper_news_at ON public.paper USING btree (news_at);
CREATE INDEX ix_paper_owner ON public.paper USING btree (owner);
CREATE INDEX ix_paper_text_hash ON public.paper USING btree (text_hash);
CREATE INDEX ix_paper_work ON public.paper USING btree (work);
CREATE INDEX ix_saved_paper ON public.saved USING btree (paper);
CREATE INDEX ix_sent_paper ON public.sent USING btree (paper);
CREATE INDEX ix_statement_paper ON public.statement USING btree (paper);
CREATE INDEX paper_index_fts ON public.paper_index USING gin (array_to_tsvector(string_to_array((terms)::text, ' '::text)));
ALTER TABLE ONLY public.channel
    ADD CONSTRAINT channel_reader_fkey FOREIGN KEY (reader) REFERENCES public.reader(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.delivery
    ADD CONSTRAINT delivery_message_fkey FOREIGN KEY (message) REFERENCES public.message(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.incident
    ADD CONSTRAINT incident_reader_fkey FOREIGN KEY (reader) REFERENCES public.reader(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.interests
    ADD CONSTRAINT interests_reader_fkey FOREIGN KEY (reader) REFERENCES public.reader(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.last_good
    ADD CONSTRAINT last_good_reader_fkey FOREIGN KEY (reader) REFERENCES public.reader(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.listing
    ADD CONSTRAINT listing_paper_fkey FOREIGN KEY (paper) REFERENCES public.paper(key) ON DELETE CASCADE;
ALTER TABLE ONLY public.listing
    ADD CONSTRAINT listing_source_fkey FOREIGN KEY (source) REFERENCES public.source(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.message
    ADD CONSTRAINT message_reader_fkey FOREIGN KEY (reader) REFERENCES public.reader(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.paper_index
    ADD CONSTRAINT paper_index_paper_fkey FOREIGN KEY (paper) REFERENCES public.paper(key) ON DELETE CASCADE;
ALTER TABLE ONLY public.paper_name
    ADD CONSTRAINT paper_name_paper_fkey FOREIGN KEY (paper) REFERENCES public.paper(key) ON DELETE CASCADE;
ALTER TABLE ONLY public.progress
    ADD CONSTRAINT progress_reader_fkey FOREIGN KEY (reader) REFERENCES public.reader(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.saved
    ADD CONSTRAINT saved_paper_fkey FOREIGN KEY (paper) REFERENCES public.paper(key);
ALTER TABLE ONLY public.saved
    ADD CONSTRAINT saved_reader_fkey FOREIGN KEY (reader) REFERENCES public.reader(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.sent
    ADD CONSTRAINT sent_message_fkey FOREIGN KEY (message) REFERENCES public.message(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.sent
    ADD CONSTRAINT sent_paper_fkey FOREIGN KEY (paper) REFERENCES public.paper(key);
ALTER TABLE ONLY public.statement
    ADD CONSTRAINT statement_paper_fkey FOREIGN KEY (paper) REFERENCES public.paper(key);
ALTER TABLE ONLY public.statement
    ADD CONSTRAINT statement_reader_fkey FOREIGN KEY (reader) REFERENCES public.reader(id) ON DELETE CASCADE;
