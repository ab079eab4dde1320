<?php
// Debian's MediaWiki has no OAuth extension. This does the one part of it that editing needs:
// it takes a bearer token, here one that the tests' OAuth server has issued, as a user's session.

use MediaWiki\Session\ImmutableSessionProviderWithCookie;
use MediaWiki\Session\SessionInfo;
use MediaWiki\Session\UserInfo;

class BearerSessionProvider extends ImmutableSessionProviderWithCookie {
	public function provideSessionInfo( WebRequest $request ) {
		$token = substr( $request->getHeader( 'Authorization' ) ?: '', strlen( 'Bearer ' ) );
		$users = $token ? json_decode( file_get_contents( getenv( 'TOKEN_FILE' ) ), true ) : [];
		return isset( $users[$token] ) ? new SessionInfo( SessionInfo::MAX_PRIORITY, [
			'provider' => $this,
			'id' => $this->hashToSessionId( $token ),
			'userInfo' => UserInfo::newFromName( $users[$token], true ),
			'persisted' => true,
			'forceUse' => true,
		] ) : null;
	}
}

$wgSessionProviders[] = [ 'class' => BearerSessionProvider::class ];
$wgPingback = $wgUseInstantCommons = false;
$wgRateLimits = [];
$wgJobRunRate = 0;
$wgGroupPermissions['*']['edit'] = true;
