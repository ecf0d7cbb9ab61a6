package dev.zetaarchiver.internal.redact;

import java.util.List;

/** Texts as drivers, SDKs and the engine print them. */
final class Samples {
  /** Each has {@code §} where a secret stands. */
  static final List<String> LEAKS =
      """
      password=§
      db.Password = §
      secret_key: §
      Invalid token: § was rejected
      fs.s3a.secret.key=§, fs.s3a.endpoint=minio
      fs.azure.account.key.acct.blob.core.windows.net=§
      AWS_SECRET_ACCESS_KEY=§
      -Djavax.net.ssl.keyStorePassword=§
      mysqldump --password § shop
      {"user":"bob","password":"§"}
      {"apiKey" : "two words §", "n": 1}
      {"password":"a\\"§"}
      {\\"clientSecret\\":\\"§\\",\\"n\\":1}
      {"credentials": {"id": "a", "value": "§"}}
      {password=two §, user=bob}
      Config{accessKey='§', region='eu'}
      'password' => 'it''s §'
      password = \"""§\"""
      PlainLoginModule required username="bob" password="§";
      PlainLoginModule required user_admin="§";
      jdbc:mysql://db:3306/shop?user=bob&password=§&ssl=true
      jdbc:sqlserver://db;user=bob;password={a;b=§};encrypt=true
      Server=db;Password=two §;Database=shop
      Endpoint=sb://bus/;SharedAccessKey=§=
      password=a;b,c)§
      jdbc:oracle:thin:scott/§@db:1521/orcl
      mongodb://bob:§@a:27017,b:27017/shop
      postgres://bob:p@ss/w#§@db/shop
      redis://:§@cache:6379
      https://§@git.example.com/repo
      https://b.example.com/k?X-Amz-Credential=§&X-Amz-Signature=§&X-Amz-Expires=60
      https://a.example.com/c?sv=2020&sig=§
      https://maps.example.com/api?key=§
      url=jdbc%3Amysql%3Fpassword%3D§
      Authorization: Basic §==
      Authorization: Digest username="bob", response="§"
      Authorization: SSWS §
      headers={Authorization=[Bearer §], Accept=[*/*]}
      {"Proxy-Authorization":"Basic §"}
      sent Bearer § and got 401
      Cookie: a=1; JSESSIONID=§
      expired eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.§
      <password>§</password>
      <name>fs.s3a.secret.key</name> <value>§</value>
      CREATE USER bob IDENTIFIED BY '§'
      ALTER ROLE bob WITH PASSWORD '§'
      -----BEGIN RSA PRIVATE KEY-----¶MIIE§¶§==¶-----END RSA PRIVATE KEY-----
      {"k":"-----BEGIN PRIVATE KEY-----\\nMIIEvQIBADANBg§\\n
      sink:¶  password: two §¶  user: bob
      """
          .lines()
          .map(line -> line.replace('¶', '\n'))
          .toList();

  static final List<String> ORDINARY =
      """
      Access denied for user 'root'@'10.0.0.1' (using password: YES)
      FATAL: password authentication failed for user "bob"
      Duplicate entry '7' for key 'PRIMARY'
      Unexpected token: FROM
      Unrecognized token 'abc': was expecting a number
      Failed to load credentials: connection refused
      org.apache.hadoop.security.token.SecretManager$InvalidToken: token is expired
      BadCredentialsException: Bad credentials
      \tat com.acme.PasswordToken.getPassword(PasswordToken.java:42)
      primary_key=id, partition.key=day, key=42, max_tokens=100, bypass=on
      password.file=/etc/pw, token.endpoint=https://idp/x, password=null
      The option 'password' is required
      jdbc:mysql://db:3306/shop?user=bob@corp&ssl=true
      jdbc:oracle:thin:@db:1521/orcl
      jdbc:hive2://db:10000/default;auth=noSasl;principal=hive/_HOST@CORP
      abfss://container@account.dfs.core.windows.net/path
      http://[::1]:8080/users/bob@example.com
      Bearer token is missing
      expected -----BEGIN PRIVATE KEY----- at line 1
      ErrorCode:[API-01], ErrorDescription:[Configuration item validate failed]
      pipeline-1 [Source[0]-Jdbc]
      连接被拒绝: 主机 db:5432 🙁
      """
          .lines()
          .toList();

  private Samples() {}
}
