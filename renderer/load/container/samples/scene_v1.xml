<?xml version="1.0" encoding="UTF-8"?>
<!-- Version 1 of the format, as it was first released. Never edit it: it must load alike for ever. -->
<beans version="1">
  <settings size="320x200" background="#102030"/>
  <bean id="tiles" class="noise">
    <property name="size" value="4"/>
    <property name="cells" value="2"/>
    <property name="seed"><value>7</value></property>
    <property name="wrap" value="mirror"/>
    <property name="scroll" value="0.5 0"/>
  </bean>
  <bean id="glaze" class="pbr">
    <property name="color" value="#FF0000"/>
    <property name="alpha" value="0.5"/>
    <property name="color_map" ref="tiles"/>
    <property name="cull" value="none"/>
    <property name="write_mask" value="ba"/>
    <property name="stencil.compare" value="equal"/>
    <property name="stencil.reference" value="3"/>
  </bean>
  <bean id="block" class="box" scope="prototype">
    <property name="size"><list><value>1</value><value>2</value><value>3</value></list></property>
    <property name="material"><ref bean="glaze"/></property>
  </bean>
  <bean class="group">
    <property name="position" value="1, 2, 3"/>
    <property name="spin" value="[0, 90, 0]"/>
    <property name="children"><list><ref bean="block"/><ref bean="block"/></list></property>
  </bean>
  <bean class="instances">
    <property name="count" value="2"/>
    <property name="spread" value="10"/>
    <property name="seed" value="7"/>
    <property name="of">
      <bean class="hills"><property name="segments" value="2"/><property name="seed" value="7"/></bean>
    </property>
  </bean>
  <bean class="water">
    <property name="size" value="8"/>
    <property name="segments" value="8"/>
    <property name="seed" value="7"/>
  </bean>
  <bean class="GSpotLight">
    <property name="position" value="0 5 0"/>
    <property name="intensity" value="2"/>
    <property name="outer_angle" value="30"/>
    <property name="shadow" value="true"/>
  </bean>
  <bean class="fog">
    <property name="color" value="0.7"/>
    <property name="start" value="40"/>
    <property name="range" value="150"/>
  </bean>
  <bean id="main" class="camera"><property name="fov" value="30"/></bean>
</beans>
