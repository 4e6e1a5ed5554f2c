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
INSERT INTO public.channel VALUES (1, 'mail', '2026-06-11 09:00:00', 'Sending by E-Mail failed: the server refused the message (451 Try later). Try again later.', 1, '2026-06-12 09:00:00', '2026-06-12 09:01:00');
INSERT INTO public.delivery VALUES (1, 'mail', true, '[1, 2]', '2026-06-10 09:00:00', '{}');
INSERT INTO public.delivery VALUES (2, 'mail', true, '[6, 7]', '2026-06-11 09:00:00', '{}');
INSERT INTO public.delivery VALUES (3, 'mail', false, '[]', NULL, '{}');
INSERT INTO public.heartbeat VALUES (1, '2026-06-12 09:00:00', '[86400.0, 86400.0]', '2026-06-12 09:00:00', '', NULL, '', NULL);
INSERT INTO public.incident VALUES ('the channel mail of me', 1, '2026-06-12 09:00:00', false);
INSERT INTO public.interests VALUES (1, '97da1b669b6fc5bb22fb6f28', '[{"name": "conformal prediction", "written": false, "words": ["conformal prediction", "calibration quantile exchangeability", "prediction coverage calibration", "validity"], "likes": ["503e312ce2", "61b21c6cf2", "72a82e920b", "24df96d60c"], "renamed": "", "weight": 1.0, "file_weight": 1.0}]');
INSERT INTO public.listing VALUES (1, 1, '2026-06-10 09:00:00', '2026-06-10', '2026-06-10', NULL, '', '', 'preprint', '[]');
INSERT INTO public.listing VALUES (1, 2, '2026-06-10 09:00:00', '2026-06-10', '2026-06-10', NULL, '', '', 'preprint', '[]');
INSERT INTO public.listing VALUES (1, 6, '2026-06-11 09:00:00', '2026-06-11', '2026-06-11', NULL, '', '', 'preprint', '[]');
INSERT INTO public.listing VALUES (1, 7, '2026-06-11 09:00:00', '2026-06-11', '2026-06-11', NULL, '', '', 'preprint', '[]');
INSERT INTO public.listing VALUES (1, 8, '2026-06-12 09:00:00', '2026-06-12', '2026-06-12', NULL, '', '', 'preprint', '[]');
INSERT INTO public.listing VALUES (1, 9, '2026-06-12 09:00:00', '2026-06-12', '2026-06-12', NULL, '', '', 'preprint', '[]');
INSERT INTO public.message VALUES (1, 1, 'digest 2026-06-10', 'digest', '2026-06-10', '', '[]', '2026-06-10 09:00:00');
INSERT INTO public.message VALUES (2, 1, 'digest 2026-06-11', 'digest', '2026-06-11', '', '[]', '2026-06-11 09:00:00');
INSERT INTO public.message VALUES (3, 1, 'digest 2026-06-12', 'digest', '2026-06-12', '', '[]', '2026-06-12 09:00:00');
INSERT INTO public.paper VALUES (1, 1, 0, '07e1f2cf1975557028f0be25', 'Conformal prediction by conbaxa', 'A study of exchangeability intervals miscoverage nonconformity marginal validity. We show that this is so and that it can be done in more than one of the ways that are here: conbaxa conbaxb conbaxc conbaxd conbaxe conbaxf conbaxg.', '["Author Conbaxb"]', 'https://arxiv.org/abs/2606.10001', '["arxiv:2606.10001"]', '', '', 2026, '["cs.LG"]', '', false, '2026-06-10 09:00:00', NULL, '', '');
INSERT INTO public.paper VALUES (2, 2, 0, '76e194a1201503ce562dc414', 'Conformal prediction by conaaxa', 'A study of conformal prediction coverage calibration quantile exchangeability. We show that this is so and that it can be done in more than one of the ways that are here: conaaxa conaaxb conaaxc conaaxd conaaxe conaaxf conaaxg.', '["Author Conaaxb"]', 'https://arxiv.org/abs/2606.10000', '["arxiv:2606.10000"]', '', '', 2026, '["cs.LG"]', '', false, '2026-06-10 09:00:00', NULL, '', '');
INSERT INTO public.paper VALUES (3, -3, 1, '368084153fe11ab813161518', 'Conformal prediction by concxxa', 'A study of conformal prediction coverage calibration quantile exchangeability. We show that this is so and that it can be done in more than one of the ways that are here: concxxa concxxb concxxc concxxd concxxe concxxf concxxg.', '[]', '', '[]', '', '', NULL, '[]', '', false, '2026-06-10 09:00:00', NULL, '', '');
INSERT INTO public.paper VALUES (4, -4, 1, 'a50ca4e6b5cfc57bf3e429a9', 'Conformal prediction by condxxa', 'A study of exchangeability intervals miscoverage nonconformity marginal validity. We show that this is so and that it can be done in more than one of the ways that are here: condxxa condxxb condxxc condxxd condxxe condxxf condxxg.', '[]', '', '[]', '', '', NULL, '[]', '', false, '2026-06-10 09:00:00', NULL, '', '');
INSERT INTO public.paper VALUES (5, -5, 1, 'feae7b49b7b195daa604554f', 'Conformal prediction by conexxa', 'A study of validity uncertainty conformal prediction coverage calibration. We show that this is so and that it can be done in more than one of the ways that are here: conexxa conexxb conexxc conexxd conexxe conexxf conexxg.', '[]', '', '[]', '', '', NULL, '[]', '', false, '2026-06-10 09:00:00', NULL, '', '');
INSERT INTO public.paper VALUES (6, 6, 0, '7ef0421bb79c1ee56620475b', 'Conformal prediction by condaxa', 'A study of calibration quantile exchangeability intervals miscoverage nonconformity. We show that this is so and that it can be done in more than one of the ways that are here: condaxa condaxb condaxc condaxd condaxe condaxf condaxg.', '["Author Condaxb"]', 'https://arxiv.org/abs/2606.10003', '["arxiv:2606.10003"]', '', '', 2026, '["cs.LG"]', '', false, '2026-06-11 09:00:00', NULL, '', '');
INSERT INTO public.paper VALUES (7, 7, 0, 'daaa486810bd7cef0eb6cf69', 'Conformal prediction by concaxa', 'A study of validity uncertainty conformal prediction coverage calibration. We show that this is so and that it can be done in more than one of the ways that are here: concaxa concaxb concaxc concaxd concaxe concaxf concaxg.', '["Author Concaxb"]', 'https://arxiv.org/abs/2606.10002', '["arxiv:2606.10002"]', '', '', 2026, '["cs.LG"]', '', false, '2026-06-11 09:00:00', NULL, '', '');
INSERT INTO public.paper VALUES (8, 8, 0, '1fb61d521772c7c7159ce1a4', 'Conformal prediction by confaxa', 'A study of prediction coverage calibration quantile exchangeability intervals. We show that this is so and that it can be done in more than one of the ways that are here: confaxa confaxb confaxc confaxd confaxe confaxf confaxg.', '["Author Confaxb"]', 'https://arxiv.org/abs/2606.10005', '["arxiv:2606.10005"]', '', '', 2026, '["cs.LG"]', '', false, '2026-06-12 09:00:00', NULL, '', '');
INSERT INTO public.paper VALUES (9, 9, 0, '9f069ce69b5c57b10d5a417e', 'Conformal prediction by coneaxa', 'A study of nonconformity marginal validity uncertainty conformal prediction. We show that this is so and that it can be done in more than one of the ways that are here: coneaxa coneaxb coneaxc coneaxd coneaxe coneaxf coneaxg.', '["Author Coneaxb"]', 'https://arxiv.org/abs/2606.10004', '["arxiv:2606.10004"]', '', '', 2026, '["cs.LG"]', '', false, '2026-06-12 09:00:00', NULL, '', '');
INSERT INTO public.paper_index VALUES (1, 'a a:author a:conbaxb and are be by by:25a62b4403fe can conbaxa conbaxb conbaxc conbaxd conbaxe conbaxf conbaxg conformal done exchangeability here in interval is it link:050abfe01f98 marginal miscoverage more name:34d963a44185 nonconformity of one prediction show so study t:by t:conbaxa t:conformal t:prediction than that the thi title:78c4a1d34a0e validity way we');
INSERT INTO public.paper_index VALUES (2, 'a a:author a:conaaxb and are be by by:d7cbbdafe410 calibration can conaaxa conaaxb conaaxc conaaxd conaaxe conaaxf conaaxg conformal coverage done exchangeability here in is it link:e07b0b0c70a7 more name:bba96c5b3f54 of one prediction quantile show so study t:by t:conaaxa t:conformal t:prediction than that the thi title:cbe74bd3ef31 way we');
INSERT INTO public.paper_index VALUES (3, 'a and are be by calibration can concxxa concxxb concxxc concxxd concxxe concxxf concxxg conformal coverage done exchangeability here in is it more of one prediction quantile show so study t:by t:concxxa t:conformal t:prediction than that the thi title:78e2571ebe8f way we');
INSERT INTO public.paper_index VALUES (4, 'a and are be by can condxxa condxxb condxxc condxxd condxxe condxxf condxxg conformal done exchangeability here in interval is it marginal miscoverage more nonconformity of one prediction show so study t:by t:condxxa t:conformal t:prediction than that the thi title:194c9dca5963 validity way we');
INSERT INTO public.paper_index VALUES (5, 'a and are be by calibration can conexxa conexxb conexxc conexxd conexxe conexxf conexxg conformal coverage done here in is it more of one prediction show so study t:by t:conexxa t:conformal t:prediction than that the thi title:6e4f52baff3f uncertainty validity way we');
INSERT INTO public.paper_index VALUES (6, 'a a:author a:condaxb and are be by by:339c4fe6d145 calibration can condaxa condaxb condaxc condaxd condaxe condaxf condaxg conformal done exchangeability here in interval is it link:0399b5ee5c30 miscoverage more name:3fa3979f4387 nonconformity of one prediction quantile show so study t:by t:condaxa t:conformal t:prediction than that the thi title:17de72aa1a6e way we');
INSERT INTO public.paper_index VALUES (7, 'a a:author a:concaxb and are be by by:467b1d61e841 calibration can concaxa concaxb concaxc concaxd concaxe concaxf concaxg conformal coverage done here in is it link:ce6b0fd77bfa more name:7897029f894f of one prediction show so study t:by t:concaxa t:conformal t:prediction than that the thi title:aa23ac57ead0 uncertainty validity way we');
INSERT INTO public.paper_index VALUES (8, 'a a:author a:confaxb and are be by by:e3123c134f90 calibration can confaxa confaxb confaxc confaxd confaxe confaxf confaxg conformal coverage done exchangeability here in interval is it link:fc1cd248167b more name:15e9f3b901b4 of one prediction quantile show so study t:by t:confaxa t:conformal t:prediction than that the thi title:66c2adbb58db way we');
INSERT INTO public.paper_index VALUES (9, 'a a:author a:coneaxb and are be by by:a83dfa7a5714 can coneaxa coneaxb coneaxc coneaxd coneaxe coneaxf coneaxg conformal done here in is it link:13d9deb1a945 marginal more name:213e4952b31d nonconformity of one prediction show so study t:by t:coneaxa t:conformal t:prediction than that the thi title:c8d71e6c3980 uncertainty validity way we');
INSERT INTO public.paper_name VALUES ('abstract:2f9aa6f6a98cd40aaac87e88', 0, 2);
INSERT INTO public.paper_name VALUES ('abstract:d874101a8ad99cd7d16f50bd', 0, 1);
INSERT INTO public.paper_name VALUES ('arxiv:2606.10000', 0, 2);
INSERT INTO public.paper_name VALUES ('arxiv:2606.10001', 0, 1);
INSERT INTO public.paper_name VALUES ('title:d3758755331147acf5bf22cd', 0, 2);
INSERT INTO public.paper_name VALUES ('title:f9aad93d6478428bc0bc9de6', 0, 1);
INSERT INTO public.paper_name VALUES ('abstract:19376bbbf8e5c9de39cede62', 1, 5);
INSERT INTO public.paper_name VALUES ('abstract:44e089e3c36518071cb1a6dd', 1, 4);
INSERT INTO public.paper_name VALUES ('abstract:baf577ba0357cd836f52b511', 1, 3);
INSERT INTO public.paper_name VALUES ('exact:14091a07bd0d4cb34543cbb7', 1, 3);
INSERT INTO public.paper_name VALUES ('exact:9ad35ba78b510ca0d0955147', 1, 4);
INSERT INTO public.paper_name VALUES ('exact:d28a6b9b3f884e5d9c59269f', 1, 5);
INSERT INTO public.paper_name VALUES ('id:5121004359b4b1997e3dccc2', 1, 5);
INSERT INTO public.paper_name VALUES ('id:607b8262de90180f71104388', 1, 3);
INSERT INTO public.paper_name VALUES ('id:e5d55b7894762e61443bac9e', 1, 4);
INSERT INTO public.paper_name VALUES ('record:2f0bb7c2ce1918e64b076e56', 1, 4);
INSERT INTO public.paper_name VALUES ('record:b4ad3fb28ca0c5436a6db843', 1, 5);
INSERT INTO public.paper_name VALUES ('record:bd1def6aa4db5632f4286576', 1, 3);
INSERT INTO public.paper_name VALUES ('abstract:4d3bafe2b30189967cf08971', 0, 6);
INSERT INTO public.paper_name VALUES ('abstract:9ff9833d7953b7c3421e86a8', 0, 7);
INSERT INTO public.paper_name VALUES ('arxiv:2606.10002', 0, 7);
INSERT INTO public.paper_name VALUES ('arxiv:2606.10003', 0, 6);
INSERT INTO public.paper_name VALUES ('title:39a8bea4cd45ea812ce3dacc', 0, 7);
INSERT INTO public.paper_name VALUES ('title:700e7333d431fa4a6340d066', 0, 6);
INSERT INTO public.paper_name VALUES ('abstract:6bf676fcef035d77b171a365', 0, 9);
INSERT INTO public.paper_name VALUES ('abstract:d210d94026b40b5f47756bc7', 0, 8);
INSERT INTO public.paper_name VALUES ('arxiv:2606.10004', 0, 9);
INSERT INTO public.paper_name VALUES ('arxiv:2606.10005', 0, 8);
INSERT INTO public.paper_name VALUES ('title:2abc26c017a14ac9064ba422', 0, 9);
INSERT INTO public.paper_name VALUES ('title:c67d61dd6cb52d06d1fbeea4', 0, 8);
INSERT INTO public.progress VALUES (1, 5, '{"turn": 5, "started_at": "2026-06-10T09:00:00Z", "version": "b964bafd7739c5cfdb3c8abe", "served_day": "2026-06-12", "served_at": "2026-06-12T09:00:00Z", "days": ["mon", "tue", "wed", "thu", "fri", "sat", "sun"], "marks": {"arxiv:cs.LG": "2026-06-12T09:00:00Z"}, "last_digest": "2026-06-12T09:00:00Z", "told_at": "2026-06-12T09:00:00Z"}');
INSERT INTO public.reader VALUES (1, 'me', '', '2026-06-10 09:00:00', '{"version": "2235f1c2ff638c0696bef605", "warnings": [], "repeats": 0, "told": []}', '{}', '[]', '57717bce45361fba3dc2a552ef51b631', '{"signed_out": {}, "feed_salt": "", "teach_began_at": null}');
INSERT INTO public.saved VALUES (1, 1, '2026-06-10 09:00:00', NULL, '');
INSERT INTO public.sent VALUES (1, 2, 0, '', '{"score": 95, "reasons": {"likes": [{"id": "368084153fe1", "title": "Conformal prediction by concxxa"}, {"id": "feae7b49b7b1", "title": "Conformal prediction by conexxa"}, {"id": "a50ca4e6b5cf", "title": "Conformal prediction by condxxa"}], "words": ["conformal prediction", "coverage calibration quantile exchangeability"], "sentence": "We show that this is so and that it can be done in more than one of the ways that are here: conaaxa conaaxb conaaxc conaaxd conaaxe conaaxf conaaxg."}, "interest": "conformal prediction", "weak": false, "followed": "", "extra": false, "cites": [], "self_citation": false, "draft": "", "uncited": false, "members": [], "summary": ""}', NULL);
INSERT INTO public.sent VALUES (1, 1, 1, '', '{"score": 95, "reasons": {"likes": [{"id": "a50ca4e6b5cf", "title": "Conformal prediction by condxxa"}, {"id": "368084153fe1", "title": "Conformal prediction by concxxa"}, {"id": "feae7b49b7b1", "title": "Conformal prediction by conexxa"}], "words": ["conformal prediction", "miscoverage nonconformity marginal validity"], "sentence": "We show that this is so and that it can be done in more than one of the ways that are here: conbaxa conbaxb conbaxc conbaxd conbaxe conbaxf conbaxg."}, "interest": "conformal prediction", "weak": false, "followed": "", "extra": false, "cites": [], "self_citation": false, "draft": "", "uncited": false, "members": [], "summary": ""}', NULL);
INSERT INTO public.sent VALUES (2, 7, 0, '', '{"score": 94, "reasons": {"likes": [{"id": "feae7b49b7b1", "title": "Conformal prediction by conexxa"}, {"id": "a50ca4e6b5cf", "title": "Conformal prediction by condxxa"}, {"id": "arxiv:2606.10000", "title": "Conformal prediction by conaaxa"}], "words": ["conformal prediction coverage calibration"], "sentence": "We show that this is so and that it can be done in more than one of the ways that are here: concaxa concaxb concaxc concaxd concaxe concaxf concaxg."}, "interest": "conformal prediction", "weak": false, "followed": "", "extra": false, "cites": [], "self_citation": false, "draft": "", "uncited": false, "members": [], "summary": ""}', NULL);
INSERT INTO public.sent VALUES (2, 6, 1, '', '{"score": 94, "reasons": {"likes": [{"id": "a50ca4e6b5cf", "title": "Conformal prediction by condxxa"}, {"id": "arxiv:2606.10000", "title": "Conformal prediction by conaaxa"}, {"id": "368084153fe1", "title": "Conformal prediction by concxxa"}], "words": ["conformal prediction", "exchangeability intervals miscoverage nonconformity"], "sentence": "We show that this is so and that it can be done in more than one of the ways that are here: condaxa condaxb condaxc condaxd condaxe condaxf condaxg."}, "interest": "conformal prediction", "weak": false, "followed": "", "extra": false, "cites": [], "self_citation": false, "draft": "", "uncited": false, "members": [], "summary": ""}', NULL);
INSERT INTO public.sent VALUES (3, 8, 0, '', '{"score": 95, "reasons": {"likes": [{"id": "arxiv:2606.10000", "title": "Conformal prediction by conaaxa"}, {"id": "368084153fe1", "title": "Conformal prediction by concxxa"}, {"id": "a50ca4e6b5cf", "title": "Conformal prediction by condxxa"}], "words": ["conformal prediction", "exchangeability intervals"], "sentence": "We show that this is so and that it can be done in more than one of the ways that are here: confaxa confaxb confaxc confaxd confaxe confaxf confaxg."}, "interest": "conformal prediction", "weak": false, "followed": "", "extra": false, "cites": [], "self_citation": false, "draft": "", "uncited": false, "members": [], "summary": ""}', NULL);
INSERT INTO public.sent VALUES (3, 9, 1, '', '{"score": 93, "reasons": {"likes": [{"id": "a50ca4e6b5cf", "title": "Conformal prediction by condxxa"}, {"id": "feae7b49b7b1", "title": "Conformal prediction by conexxa"}, {"id": "arxiv:2606.10000", "title": "Conformal prediction by conaaxa"}], "words": ["validity uncertainty conformal prediction"], "sentence": "We show that this is so and that it can be done in more than one of the ways that are here: coneaxa coneaxb coneaxc coneaxd coneaxe coneaxf coneaxg."}, "interest": "conformal prediction", "weak": false, "followed": "", "extra": false, "cites": [], "self_citation": false, "draft": "", "uncited": false, "members": [], "summary": ""}', NULL);
INSERT INTO public.source VALUES (1, 0, 'arxiv:cs.LG', 'arXiv cs.LG', '{"start": "2026-06-10", "covered": "2026-06-12", "validators": {"If-None-Match": "\"2026-06-12-2336158054\""}, "harvested": "2026-06-12", "begun": "2026-06-12", "newest": "2606.10005"}', '2026-06-12 09:00:00', '', 0, NULL, NULL, false, '', NULL);
INSERT INTO public.statement VALUES (1, 3, false, 'like', '', '2026-06-10 09:00:00', NULL, '', false);
INSERT INTO public.statement VALUES (1, 4, false, 'like', '', '2026-06-10 09:00:00', NULL, '', false);
INSERT INTO public.statement VALUES (1, 5, false, 'like', '', '2026-06-10 09:00:00', NULL, '', false);
INSERT INTO public.statement VALUES (1, 2, true, 'like', '', '2026-06-10 09:00:00', '2026-06-10', '', false);
INSERT INTO public.terms VALUES ('07e1f2cf1975557028f0be25', 'terms-3', '\x7fd9a610010026a0f51301003e6498140100caefc61901007a966f2401004a67b12d01002da7df330100c86f39360100f20370520100a23f00580100a8549f6301003704c6630100b090f2640100dd1c606701008435918d0100404078a1010050f7e5b4010048977fe60100d3ac71ef0100120596fa0100b834c0fb01000ac1fbfd0200');
INSERT INTO public.terms VALUES ('76e194a1201503ce562dc414', 'terms-3', '\xc80f40010100d0cb2d06010020d2e909010029b86b2201004a67b12d02002da7df330100c86f3936020069d8034d01006af3565501003704c6630100dd1c6067010046fb2a7101005e3f477601006a9a249f010050f7e5b4010048977fe60100fcaa23e80100e46e4eef0200b834c0fb010012b4c2fc0100');
INSERT INTO public.terms VALUES ('368084153fe11ab813161518', 'terms-3', '\x20d2e90901001ecada2601004a67b12d02002da7df330100c86f3936020088fadd5101006af356550100903eb05602003704c6630100dd1c606701004bfad9800100c95a1a99010050f7e5b40100bc5fbeb80100a49bd3bf010032abd4c801002a6fb9cf010048977fe60100b834c0fb010012b4c2fc0100');
INSERT INTO public.terms VALUES ('a50ca4e6b5cfc57bf3e429a9', 'terms-3', '\xcaefc61901001ca3042201007a966f240100046769250100a5d69a2a01004a67b12d01002da7df330100c86f3936010092576e520100f203705201008a9303550100a23f005801003704c6630100b3b92f660100dd1c60670100404078a1010050f7e5b40100a6f20dbb0100280667cb020030c20acc010048977fe60100b834c0fb0100');
INSERT INTO public.terms VALUES ('feae7b49b7b195daa604554f', 'terms-3', '\x7dec99020100c295b10301004a67b12d02002da7df330100c86f393602006af356550100a23f005801003704c6630100dd1c606701008bfead6701004c61db73020054a5b674010078c4b89a01006000d59d010048977fe60100f630d2ea0100eef4bfed0100b834c0fb010012b4c2fc0100c093c2ff0100');
INSERT INTO public.terms VALUES ('7ef0421bb79c1ee56620475b', 'terms-3', '\x20d2e9090100caefc61901007a966f2401004a67b12d0100e23bf33101002da7df330100c86f39360100faff9e3601002d49a53701006ccf99410100740bf44601003704c6630100dd1c60670100404078a10100586afaa8010050f7e5b40100d69e90d80200ce5afddf010048977fe60100a355a0ee0100b834c0fb010012b4c2fc0100');
INSERT INTO public.terms VALUES ('daaa486810bd7cef0eb6cf69', 'terms-3', '\x4a67b12d02002da7df330100e0522d350100c86f3936020076622a4201006ea6474502006af356550100a23f005801003704c6630100b5b429670100dd1c6067010042c749ab01005a0324ac01000b45ffb40100cc3323db0100d4f74edc010048977fe60100b834c0fb010012b4c2fc0100c093c2ff0100');
INSERT INTO public.terms VALUES ('1fb61d521772c7c7159ce1a4', 'terms-3', '\xd2a2f302010020d2e90901008d721c130100caefc61901004a67b12d01002da7df330100c86f393602006af3565501003704c6630100dd1c606701005c56997202004492f475010068f3fa9b01007037979c010050f7e5b40100515238e3010048977fe60100e60790eb0100fec3fdec0100b834c0fb010012b4c2fc0100');
INSERT INTO public.terms VALUES ('9f069ce69b5c57b10d5a417e', 'terms-3', '\x3c0d461001004a67b12d02002da7df330100c86f39360200f20370520100a23f00580100b2f92c6002003704c6630100aa3d41670100dd1c60670100b5e6e0680100865c4f8901009e98228e0100404078a10100cfbcf7c3010048977fe6010008a825f90100b834c0fb0100106c48fe0100c093c2ff0100');
SELECT pg_catalog.setval('public.message_id_seq', 3, true);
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
