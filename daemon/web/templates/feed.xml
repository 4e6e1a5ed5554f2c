<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>{{ urn("feed") }}</id>
  <title>Papers for {{ name }}</title>
  <updated>{{ updated.isoformat(timespec="seconds") }}</updated>
  <author><name>paper-recommender</name></author>
  <link href="{{ base }}/"/>
  {% if expires %}
  <entry>
    <id>{{ urn(expires) }}</id>
    <title>This feed’s address expires on {{ expires.date() }}</title>
    <updated>{{ updated.isoformat(timespec="seconds") }}</updated>
    <link href="{{ base }}/settings"/>
    <summary>Your settings show a new one.</summary>
  </entry>
  {% endif %}
  {% for when, (key, pick) in entries %}
  {% set paper, page = pick.paper, base ~ "/papers/" ~ key %}
  <entry>
    <id>{{ urn(key) }}</id>
    <title type="text">{{ paper.heading | as_text }}</title>
    <updated>{{ when.isoformat(timespec="seconds") }}</updated>
    <link href="{{ paper.url | web_link or page }}"/>
    {% for author in paper.authors[:20] %}
    <author><name>{{ author }}</name></author>
    {% endfor %}
    {% if pick.interest %}
    <category term="{{ pick.interest }}"/>
    {% endif %}
    <content type="html">{% filter forceescape %}
      <p>Score {{ pick.score }}. {{ reasons(pick) | join(" ") | as_text }}</p>
      <p>{{ paper.abstract | as_text }}</p>
      <p><a href="{{ page }}">Vote, or see more like this</a></p>
    {% endfilter %}</content>
  </entry>
  {% endfor %}
</feed>
