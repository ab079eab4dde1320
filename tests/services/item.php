<?php
// Stands in for the Wikibase client, which is not packaged: {{#item:Q1}} ties a page to its item.
$wgHooks['ParserBeforeInternalParse'][] = static function ( $parser, &$text ) {
	$text = preg_replace_callback( '/\{\{#item:(Q\d+)\}\}/', static function ( $match ) use ( $parser ) {
		$parser->getOutput()->setPageProperty( 'wikibase_item', $match[1] );
		return '';
	}, $text );
};
