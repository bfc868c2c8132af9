<?xml version="1.0" encoding="UTF-8"?>
<!-- TorchServe's log: warnings and the workers' own lines, on the console only. -->
<Configuration>
  <Appenders>
    <Console name="console" target="SYSTEM_OUT">
      <PatternLayout pattern="%d{ISO8601} %m%n"/>
      <!-- Start-up chatter, and the notice that an archive leaves the worker count to the host. -->
      <RegexFilter onMatch="DENY" onMismatch="NEUTRAL"
        regex="(?s)(s_name_part0|Listening on|Successfully loaded|\[PID|Torch worker|Python runtime|Connection accepted|model_name:|OpenVINO|proceeding without|Torch TensorRT|Invalid model config in mar|Your torchserve instance can).*"/>
    </Console>
  </Appenders>
  <Loggers>
    <!-- These quote URLs and malformed forms, which can hold users' text. -->
    <Logger name="ACCESS_LOG" level="off"/>
    <Logger name="org.pytorch.serve.http" level="off"/>
    <Logger name="io.netty" level="off"/>
    <Logger name="MODEL_LOG" level="info"/>
    <Root level="warn">
      <AppenderRef ref="console"/>
    </Root>
  </Loggers>
</Configuration>
